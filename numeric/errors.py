"""The two ways in which rankone declines to answer."""


class InputError(ValueError):
    """The question is malformed, or past a stated limit. The message is one line that names the cause."""


class AccuracyError(ArithmeticError):
    """The question is sound, but the stated accuracy, or a certificate, could not be reached."""
