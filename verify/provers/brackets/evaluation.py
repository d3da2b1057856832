"""An expression's value at a concrete n and law, straight from Bayes' rule, in any of the arithmetics.

The posteriors see the noise only along the differences of the channels' inputs. Across those the integrand is a
polynomial, whose mean is exact, so a tensor of noise costs an integral in one or two dimensions.
"""

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any, cast

import numpy as np
import sympy as sp

from ....derivations.language.binders import D, Scope, scope
from ....derivations.language.brackets import Bracket, Expectation, LogPartition, Named
from ....derivations.language.variables import Known, Noise, Sample, Variable
from .balls import Growth
from .cubature import noise_degree
from .dependence import dependence
from .derivatives import carried_out
from .errors import Unevaluable
from .outcomes import entry, outcomes
from .scopes import Case, noise_entries, restricted, summands, whole

MAX_REMEMBERED = 2_000_000
"""Numbers that a point keeps from one mean to the next."""


class World:
    """What does not change from one draw of the signal and the noise to the next."""

    def __init__(self, case: Case, arithmetic: Any) -> None:
        self.case, self.arithmetic = case, arithmetic
        self.outcomes = outcomes(case)
        self.constants: dict[Any, Any] = {}
        self._latest: dict[Any, tuple[Any, Point]] = {}
        self.alike = [[k for k, other in enumerate(self.outcomes) if other.looks_like(own)] for own in self.outcomes]
        """For each outcome, those that the side information does not tell from it."""
        self.plain = Point(self, arithmetic, 0, None)
        self.probabilities = [self.number(outcome.probability) for outcome in self.outcomes]

    def number(self, expression: Any) -> Any:
        return self.plain.value(expression, {}, 0)

    def inputs(self, model: Any, outcome: int, bound: Case) -> dict[Any, Any]:
        """√snr · feature for each entry of the noise."""
        key = (model, outcome, restricted(model, bound))
        if key not in self.constants:
            point, found = Point(self, self.arithmetic, outcome, None), {}
            for channel in model.channels:
                slots, size = channel.noise.indices, whole(channel.size, self.case, bound)
                root, feature = sp.sqrt(channel.snr(*slots)), channel.feature(*slots)
                for sites in combinations_with_replacement(range(1, size + 1), channel.order):
                    here = {**bound, **dict(zip(slots, sites, strict=True))}
                    found[channel.noise.name, sites] = point.value(root, here, 0) * point.value(feature, here, outcome)
            self.constants[key] = found
        return self.constants[key]

    def mean(self, body: Any, bound: Case, among: Sequence[int]) -> Any:
        """The mean over these outcomes and the noise."""
        models = sorted(dependence(body).posteriors, key=sp.default_sort_key)
        places = [place for model in models for place in self.inputs(model, 0, bound)]
        places = tuple(sorted({*places, *noise_entries(body, self.case, bound)}))
        degree, zero, total = noise_degree(body), self.number(sp.S.Zero), 0
        for truth in among:
            directions = []
            for model in models:
                first, *others = (self.inputs(model, outcome, bound) for outcome in self.alike[truth])
                directions += [[other.get(at, zero) - first.get(at, zero) for at in places] for other in others]

            def integrand(noise: Any, arithmetic: Any, truth: int = truth) -> Any:
                # The means of a normal form mostly share their nodes, and so their posteriors and brackets.
                nodes, point = self._latest.get((truth, places, degree), (None, None))
                if point is None or nodes is not noise or len(point.known) * np.size(noise[:1]) > MAX_REMEMBERED:
                    point = Point(self, arithmetic, truth, dict(zip(places, noise, strict=True)))
                    self._latest[truth, places, degree] = noise, point
                return point.value(body, bound, 0)

            average = self.arithmetic.gaussian_mean(integrand, directions, len(places), degree)
            total += self.probabilities[truth] * average
        return total / sum(self.probabilities[truth] for truth in among)


class Point:
    """One outcome as the signal, and values of the noise: an array of them, to be worked on all at once."""

    def __init__(self, world: World, arithmetic: Any, truth: int, noise: dict[Any, Any] | None) -> None:
        self.world, self.arithmetic, self.truth, self.noise = world, arithmetic, truth, noise
        self.known: dict[Any, Any] = {}

    def value(self, expression: Any, bound: Case, sample: int) -> Any:
        """`bound` holds the values of the variables of the sums and integrals around the expression."""
        depends = dependence(expression)
        store = self.known if depends.random else self.world.constants
        key = (expression, restricted(expression, bound), sample if depends.sample else None)
        if key not in store:
            point = self if depends.random else self.world.plain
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
                return world.number(world.case[expression])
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
                terms = (
                    self.value(expression.function, at, sample) for at in summands(expression.limits, world.case, bound)
                )
                return sum(terms, arithmetic.number(0))
            case sp.KroneckerDelta():
                return arithmetic.number(int(len({whole(site, world.case, bound) for site in expression.args}) == 1))
            case sp.Integral() if all(len(limit.args) == 3 for limit in expression.limits):
                body, variable, (low, high), _ = cast(Scope, scope(expression))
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
        sites = tuple(whole(index, world.case, bound) for index in variable.indices)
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
        for k in self.world.alike[self.truth]:
            own = self.world.inputs(model, k, bound) if k != reference else {}
            terms = ((v - base[at]) * ((v + base[at]) / 2 - truth[at] - self._noise(*at)) for at, v in own.items())
            found[k] = sum(terms, self.arithmetic.number(0))
        return found

    def _posterior(self, model: Any, bound: Case) -> dict[int, Any]:
        key = (model, restricted(model, bound))
        if key not in self.known:
            self.known[key] = {k: self._weight(model, bound, k) for k in self.world.alike[self.truth]}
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


def _formula(application: Any, case: Case) -> Any:
    """What the case says that an unknown function, or a derivative of one, is."""
    formula = case.get(getattr(application, "origin", application.func))
    if formula is None:
        return None
    body = formula.expr
    for variable, order in zip(formula.variables, getattr(application, "orders", ()), strict=False):
        body = carried_out(D(body, variable, order), sp.sympify) if order else body
    return sp.Lambda(formula.variables, body)(*application.args)
