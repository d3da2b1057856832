"""The ways in which the bracket calculus gives up. None of them says anything about a statement's truth."""


class TooLarge(ArithmeticError):
    """The normal form would pass a limit of size."""


class NotDifferentiable(ArithmeticError):
    """No rule gives the derivative, or the function may have a kink."""


class Unevaluable(ArithmeticError):
    """Brute force cannot give this value, or cannot bound its error."""
