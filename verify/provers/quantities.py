"""The named numbers of a concrete model, enclosed by the certified solvers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

import sympy as sp

from ...derivations.language import X, substitute
from ...derivations.language.laws import Law
from ...derivations.language.quantities import ANY_PRIOR, Quantity, Spiked
from ..outcome import Outcome, Step, Verdict
from .theory import Case, Theory, Unsupported

DIGITS = (10, 20, 50)
"""Tried in turn until the statement is decided."""


class Quantities(Theory):
    name = "certified solvers"

    def owns(self, node: Any) -> bool:
        return isinstance(node, Quantity)

    def normalise(self, node: Any, hypotheses: Sequence[Any]) -> Any:
        return node

    def cases(self, nodes: Sequence[Any], hypotheses: Sequence[Any], random: Random) -> Iterable[Case]:
        if any(node.model.prior == ANY_PRIOR for node in nodes):
            return [{X: Law({-1: 1, 1: 1})}, {X: Law({0: 1, 1: 1})}, {X: Law({0: 49, 1: 1})}]
        return [{}]

    def enclose(self, node: Any, case: Case, digits: int) -> Any:
        from ...numeric import AccuracyError, InputError  # NumPy comes with it

        symbols = {key: value for key, value in case.items() if isinstance(key, sp.Symbol)}
        numbers = [_fraction(substitute(number, symbols)) for number in node.numbers]
        try:
            value = _value(node.key, _concrete(node.model, case), numbers, max(digits, DIGITS[0]))
        except (AccuracyError, InputError) as reason:
            raise Unsupported(f"{node}: {reason}") from None
        return sp.Rational(value) if isinstance(value, int | Fraction) else value

    def decide(self, statement: Any, hypotheses: Sequence[Any]) -> Outcome | None:
        """For a statement with nothing left to choose, the evidence is the ball of each quantity in it."""
        from .cases import Cases
        from .problem import Problem

        cases = Cases(Problem.of(statement, hypotheses, ()))
        if hypotheses or cases.theories != [self] or not cases.is_closed:
            return None
        nodes = dict.fromkeys(node for node in sp.preorder_traversal(statement) if self.owns(node))
        truth, steps = None, ()
        try:
            for digits in DIGITS:
                steps = tuple(_evidence(node, self.enclose(node, {}, digits)) for node in nodes)
                if (truth := cases.truth(statement, {}, digits)) is not None:
                    break
        except Unsupported as reason:
            return Outcome(Verdict.UNDECIDED, str(reason), steps)
        if truth is None or not cases.meets_hypotheses({}):
            return Outcome(Verdict.UNDECIDED, f"balls of {DIGITS[-1]} digits do not tell", steps)
        if truth:
            return Outcome(Verdict.CERTIFIED, "by ball arithmetic, with every fixed point accounted for", steps)
        return Outcome(Verdict.FAILED, "it is false, by ball arithmetic", steps)


THEORY = Quantities()


def _evidence(node: Any, value: Any) -> Step:
    from ...numeric.certified import decimal_ball

    if isinstance(value, sp.Rational):
        return Step("exactly", f"{node} = {value}", f"{sp.latex(node)} = {sp.latex(value)}")
    middle, radius = decimal_ball(value).values()
    return Step("enclosed", f"{node} = {middle} ± {radius}", rf"{sp.latex(node)} = \text{{{middle} ± {radius}}}")


def _fraction(number: Any) -> Fraction:
    if not getattr(number, "is_Rational", False):
        raise Unsupported(f"the certified solvers take rational numbers, not {number}")
    return Fraction(number.p, number.q)


def _concrete(model: Spiked, case: Case) -> Spiked:
    from ...numeric import Mixture

    if model.prior != ANY_PRIOR:
        return model
    if not isinstance(law := case.get(X), Law):
        raise Unsupported("no law is given for X")
    atoms = Mixture((_fraction(value), _fraction(weight)) for value, weight in law.outcomes)
    return replace(model, prior=str(atoms))


def _value(key: str, model: Spiked, numbers: list[Fraction], digits: int) -> Any:
    source, field = key.split()
    if source in ("snr", "noise"):
        snrs = getattr(_solved("thresholds", model, digits), field)
        return _numbered(snrs if source == "snr" else [1 / snr for snr in snrs[::-1]], numbers, f"{field} thresholds")
    if source in ("critical", "channel"):
        return getattr(_solved(source, model, digits, *numbers), field)
    if field == "transitions":
        return len(_solved("thresholds", model, digits).information)
    if source == "model":
        return _solved(field, model, digits)

    solution = _solved("solution", model, digits, numbers[0])
    if source == "point":
        return getattr(_numbered(solution.fixed_points, numbers[1:], "fixed points"), field)
    if field in ("fixed_points", "minima"):
        return sum(point.stable or field == "fixed_points" for point in solution.fixed_points)
    if field == "amp_gap":
        return solution.overlap - solution.amp_overlap if solution.phase == "hard" else 0
    return getattr(solution, field)


def _numbered(items: Sequence[Any], numbers: list[Fraction], name: str) -> Any:
    if not numbers and len(items) == 1:
        return items[0]
    if numbers and numbers[0] in range(1, len(items) + 1):
        return items[int(numbers[0]) - 1]
    wanted = f"none has the number {numbers[0]}" if numbers else "the statement speaks of just one"
    raise Unsupported(f"the model has {len(items)} {name}, and {wanted}")


@lru_cache(maxsize=256)
def _solved(task: str, spiked: Spiked, digits: int, number: Fraction | None = None) -> Any:
    from ...numeric import Model, certified, critical_point

    arguments = spiked.prior, spiked.order, spiked.activation or None, spiked.alpha or None
    if task == "critical":
        return critical_point(*arguments, digits=digits, certify=True)
    model = Model(*arguments)
    if task == "solution":
        return model.solve(noise=number, digits=digits, certify=True)
    if task == "channel":
        return model.prior.channel(number or 0, digits=digits, certify=True)
    if task == "thresholds":
        return model.thresholds(digits=digits, certify=True)
    return model.prior.second_moment if task == "second_moment" else certified.most_fixed_points(model)
