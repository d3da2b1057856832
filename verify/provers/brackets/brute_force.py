"""The value of an expression at a concrete n and law, straight from Bayes' rule.

It uses neither integration by parts nor Nishimori's identity, so it can test them. The posteriors see the noise only
along the differences of the channels' inputs; across those the integrand is a polynomial, whose mean is exact.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import sympy as sp
from flint import ctx

from ....derivations.language.binders import D
from ....derivations.language.brackets import Bracket, Expectation, LogPartition, Named
from ....derivations.language.variables import Known, Noise, Sample, Variable
from .balls import Balls, Growth
from .cubature import noise_degree
from .dependence import dependence
from .derivatives import carried_out
from .errors import NotDifferentiable, Unevaluable
from .floats import Floats
from .outcomes import entry, outcomes

MAX_SUMMANDS = 10_000
Case = Mapping[Any, Any]


def estimate(expression: Any, case: Case) -> tuple[float, float]:
    """The value in floating point, and an estimate of its error from a coarser quadrature.

    `case` has an exact number for each symbol, n included, a `Law` for each signal, and a `Lambda` for each function.
    Outside every expectation the signal is its law's first outcome, the sample the last, and the noise as in `case`.
    """
    with np.errstate(all="ignore"):
        fine, coarse = (float(_value(expression, case, Floats(resolution))) for resolution in (1, 0.75))
    if not math.isfinite(fine - coarse):
        raise Unevaluable("the value is not a finite number")
    kinks = 0.02 if expression.has(sp.Abs) else 0  # two rules can miss a kink alike
    return fine, 10 * abs(fine - coarse) + (1e-10 + kinks) * abs(fine) + 1e-12


def enclose(expression: Any, case: Case, digits: int = 10) -> Any:
    """A `flint.arb` that contains the value, with `digits` as the aim.

    The posterior may depend on one Gaussian at most: any law in the scalar channel, or two outcomes in any other.
    """
    with ctx.workprec(math.ceil(digits * math.log2(10)) + 24):
        ball = _value(expression, case, Balls())
    if not (ball.is_finite() and ball.imag.contains(0)):
        raise Unevaluable("no finite enclosure was found")
    return ball.real


def _value(expression: Any, case: Case, arithmetic: Any) -> Any:
    try:
        expression = carried_out(expression, sp.sympify)
    except NotDifferentiable as failure:
        raise Unevaluable(str(failure)) from None
    world = _World(case, arithmetic)
    return _Point(world, arithmetic, 0, None).value(expression, {}, len(world.outcomes) - 1)


class _World:
    """What does not change from one draw of the signal and the noise to the next."""

    def __init__(self, case: Case, arithmetic: Any) -> None:
        self.case, self.arithmetic = case, arithmetic
        self.outcomes = outcomes(case)
        self.constants: dict[Any, Any] = {}
        self.probabilities = [self.number(outcome.probability) for outcome in self.outcomes]

    def number(self, expression: Any, bound: Case | None = None) -> Any:
        return _Point(self, self.arithmetic, 0, None).value(expression, bound or {}, 0)

    def whole(self, expression: Any, bound: Case) -> int:
        if type(bound.get(expression)) is int:
            return bound[expression]
        exact = {symbol: bound.get(symbol, self.case.get(symbol)) for symbol in expression.free_symbols}
        if all(isinstance(value, int | sp.Integer) for value in exact.values()):
            value = sp.sympify(expression.xreplace({symbol: sp.Integer(value) for symbol, value in exact.items()}))
            if value.is_Integer:
                return int(value)
        raise Unevaluable(f"{expression} is not a whole number in this case")

    def alike(self, truth: int) -> list[int]:
        """The outcomes that the side information does not tell from this one."""
        return [k for k, outcome in enumerate(self.outcomes) if outcome.looks_like(self.outcomes[truth])]

    def inputs(self, model: Any, outcome: int, bound: Case) -> dict[Any, Any]:
        """√snr · feature for each entry of the noise."""
        key = (model, outcome, _restricted(model, bound))
        if key not in self.constants:
            point, found = _Point(self, self.arithmetic, outcome, None), {}
            for channel in model.channels:
                slots, size = channel.noise.indices, self.whole(channel.size, bound)
                for sites in combinations_with_replacement(range(1, size + 1), channel.order):
                    here = {**bound, **dict(zip(slots, sites, strict=True))}
                    root = self.arithmetic.power(point.value(channel.snr(*slots), here, 0), self.number(sp.S.Half))
                    found[channel.noise.name, sites] = root * point.value(channel.feature(*slots), here, outcome)
            self.constants[key] = found
        return self.constants[key]

    def mean(self, body: Any, bound: Case, among: Sequence[int]) -> Any:
        """The mean over these outcomes and the noise."""
        models = sorted(dependence(body).posteriors, key=sp.default_sort_key)
        places = [place for model in models for place in self.inputs(model, 0, bound)]
        places = list(dict.fromkeys(places + _noise_entries(body, self, bound)))
        degree, zero, total = noise_degree(body), self.number(sp.S.Zero), 0
        for truth in among:
            first, *others = self.alike(truth)
            directions = [
                [theirs.get(place, zero) - self.inputs(model, first, bound).get(place, zero) for place in places]
                for model in models
                for theirs in (self.inputs(model, other, bound) for other in others)
            ]

            def integrand(noise: Any, arithmetic: Any, truth: int = truth) -> Any:
                return _Point(self, arithmetic, truth, dict(zip(places, noise, strict=True))).value(body, bound, 0)

            total += self.probabilities[truth] * self.arithmetic.gaussian_mean(
                integrand, directions, len(places), degree
            )
        return total / sum(self.probabilities[truth] for truth in among)


class _Point:
    """One outcome as the signal, and values of the noise: an array of them, to be worked on all at once."""

    def __init__(self, world: _World, arithmetic: Any, truth: int, noise: dict[Any, Any] | None) -> None:
        self.world, self.arithmetic, self.truth, self.noise = world, arithmetic, truth, noise
        self.known: dict[Any, Any] = {}

    def value(self, expression: Any, bound: Case, sample: int) -> Any:
        """`bound` holds the values of the variables of the sums and integrals around the expression."""
        depends = dependence(expression)
        store = self.known if depends.random else self.world.constants
        key = (expression, _restricted(expression, bound), sample if depends.sample else None)
        if key not in store:
            point = self if depends.random else _Point(self.world, self.world.arithmetic, 0, None)
            store[key] = point._worked_out(expression, bound, sample)
        return store[key]

    def _worked_out(self, expression: Any, bound: Case, sample: int) -> Any:
        world, arithmetic = self.world, self.arithmetic

        def value(part: Any) -> Any:
            return self.value(part, bound, sample)

        match expression:
            case sp.Rational():
                return arithmetic.number(expression.p, expression.q)
            case sp.Add():
                return sum(map(value, expression.args))
            case sp.Mul():
                return math.prod(map(value, expression.args))
            case sp.Pow() if expression.exp.is_Integer and expression.exp > 0:
                return value(expression.base) ** int(expression.exp)
            case sp.Pow():
                return arithmetic.power(*map(value, expression.args))
            case sp.Symbol() if expression in bound:
                return arithmetic.number(bound[expression]) if type(bound[expression]) is int else bound[expression]
            case sp.Symbol() if expression in world.case:
                return world.number(sp.sympify(world.case[expression], strict=True))
            case Variable():
                return self._entry(expression, bound, sample)
            case Named():
                return value(expression.body)
            case Bracket():
                weights = self._posterior(expression.model, bound)
                return sum(weight * self.value(expression.body, bound, k) for k, weight in weights.items())
            case LogPartition():
                return self._log_partition(expression.model, bound)
            case Expectation() if not any(isinstance(array, Noise) for array in expression.fixed):
                own = world.outcomes[self.truth]
                among = [k for k, outcome in enumerate(world.outcomes) if outcome.agrees(own, expression.fixed)]
                return world.mean(expression.body, bound, among)
            case sp.Sum():
                terms = (self.value(expression.function, at, sample) for at in _tuples(expression.limits, world, bound))
                return sum(terms, arithmetic.number(0))
            case sp.KroneckerDelta():
                return arithmetic.number(int(len({world.whole(site, bound) for site in expression.args}) == 1))
            case sp.Integral() if all(len(limit) == 3 for limit in expression.limits):
                *inner, (variable, low, high) = expression.limits
                body = sp.Integral(expression.function, *inner) if inner else expression.function
                return arithmetic.integral(
                    lambda point: self.value(body, {**bound, variable: point}, sample), value(low), value(high)
                )
            case sp.Function():
                formula = _formula(expression, world.case)
                if formula is not None:
                    return value(formula)
                if len(expression.args) == 1:
                    return arithmetic.function(type(expression).__name__, value(expression.args[0]))
        if expression in (sp.E, sp.pi):
            one = arithmetic.number(1)
            return arithmetic.function("exp", one) if expression == sp.E else 4 * arithmetic.function("atan", one)
        raise Unevaluable(f"brute force has no value for {expression}")

    def _entry(self, variable: Variable, bound: Case, sample: int) -> Any:
        world, array = self.world, variable.array
        sites = tuple(world.whole(index, bound) for index in variable.indices)
        sites = tuple(sorted(sites)) if variable.symmetric else sites
        if isinstance(array, Noise):
            return self._noise(array.name, sites)
        if isinstance(array, Sample):
            return world.number(entry(array.signal, world.outcomes[sample].values, sites))
        values = world.case if isinstance(array, Known) else world.outcomes[self.truth].values
        return world.number(entry(array, values, sites))

    def _noise(self, name: str, sites: tuple[int, ...]) -> Any:
        if self.noise is None:
            return self.world.number(entry(Noise(name), self.world.case, sites))
        return self.noise[name, sites]

    def _energies(self, model: Any, bound: Case, reference: int | None) -> dict[int, Any]:
        """H(k) − H(reference) for each outcome k that the side information allows."""
        truth = self.world.inputs(model, self.truth, bound)
        base = dict.fromkeys(truth, 0) if reference is None else self.world.inputs(model, reference, bound)
        found = {}
        for k in self.world.alike(self.truth):
            own = self.world.inputs(model, k, bound) if k != reference else {}
            terms = ((v - base[at]) * ((v + base[at]) / 2 - truth[at] - self._noise(*at)) for at, v in own.items())
            found[k] = sum(terms, self.arithmetic.number(0))
        return found

    def _posterior(self, model: Any, bound: Case) -> dict[int, Any]:
        key = (model, _restricted(model, bound))
        if key not in self.known:
            self.known[key] = {k: self._weight(model, bound, k) for k in self.world.alike(self.truth)}
        return self.known[key]

    def _weight(self, model: Any, bound: Case, outcome: int) -> Any:
        # As a reciprocal: in balls, a quotient of two large numbers would be needlessly wide.
        energies, prior = self._energies(model, bound, outcome), self.world.probabilities
        if any(isinstance(energy, Growth) for energy in energies.values()):
            return Growth.of(1)
        return prior[outcome] / sum(prior[k] * self.arithmetic.function("exp", -1 * h) for k, h in energies.items())

    def _log_partition(self, model: Any, bound: Case) -> Any:
        energies, prior = self._energies(model, bound, None), self.world.probabilities
        if any(isinstance(energy, Growth) for energy in energies.values()):
            return sum(energies.values())
        share = prior[self.truth] / sum(prior[k] for k in energies)
        return self.arithmetic.function("log", share / self._posterior(model, bound)[self.truth]) - energies[self.truth]


@lru_cache(maxsize=50_000)
def _symbols(expression: Any) -> frozenset[Any]:
    """The free symbols, and perhaps some bound ones."""
    if expression.is_Symbol or isinstance(expression, sp.Sum | sp.Integral):
        return frozenset(expression.free_symbols)
    return frozenset().union(*map(_symbols, expression.args))


def _restricted(expression: Any, bound: Case) -> tuple[Any, ...]:
    symbols = _symbols(expression) if bound else ()
    return tuple(pair for pair in bound.items() if pair[0] in symbols)


def _tuples(limits: Sequence[Any], world: _World, bound: Case) -> list[Case]:
    found = [bound]
    for index, low, high in reversed(limits):
        ranges = [(at, world.whole(low, at), world.whole(high, at)) for at in found]
        if any(last < first - 1 for _, first, last in ranges) or sum(b - a for _, a, b in ranges) > MAX_SUMMANDS:
            raise Unevaluable("a sum runs backwards, or is too long")
        found = [{**at, index: site} for at, first, last in ranges for site in range(first, last + 1)]
    return found


def _noise_entries(expression: Any, world: _World, bound: Case) -> list[Any]:
    """The entries of the noise that stand in the expression itself."""
    found, seen = [], set()

    def visit(part: Any, at: Case) -> None:
        key = (part, _restricted(part, at))
        if key in seen or not dependence(part).noise:
            return
        seen.add(key)
        if isinstance(part, Noise):
            found.append((part.name, tuple(sorted(world.whole(index, at) for index in part.indices))))
        elif isinstance(part, sp.Sum):
            for inner in _tuples(part.limits, world, at):
                visit(part.function, inner)
        elif not isinstance(part, Expectation):
            for inner in [part.body] if isinstance(part, Bracket | Named) else part.args:
                visit(inner, at)

    visit(expression, bound)
    return found


def _formula(application: Any, case: Case) -> Any:
    """What the case says that an unknown function, or a derivative of one, is."""
    formula = case.get(getattr(application, "origin", application.func))
    if formula is None:
        return None
    body = formula.expr
    for variable, order in zip(formula.variables, getattr(application, "orders", ()), strict=False):
        body = carried_out(D(body, variable, order), sp.sympify) if order else body
    return sp.Lambda(formula.variables, body)(*application.args)
