"""Concrete cases: drawing them, spot-checking a statement in them, and confirming that one refutes it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, cycle, islice
from random import Random
from typing import Any, NamedTuple

import sympy as sp

from ...derivations.language import Noise, substitute
from ...derivations.language.functions import Constant, Unknown
from ...derivations.language.statements import Shape
from .balls import Evaluation, admits, number_text
from .display import text
from .expressions import conjuncts, free, is_flat, is_random, leaves, ordered
from .matching import triggers
from .preparation import Preparation, interpreted
from .problem import Problem
from .search import Exhausted
from .theory import Case, Unsupported, owner

_MILD = [sp.Rational(twenty_fourths, 24) for twenty_fourths in (12, 48, 8, 36, 24, 18, 30, 5, 72, 56, 16, 3)]
_WILD = [*_MILD, *map(sp.Integer, (0, 0, 0, 1, 1, 4, 5)), *(sp.Integer(10) ** k for k in (1, 2, -2, 6, -6, 30, -30))]
_DRAWS = 60


class Survey(NamedTuple):
    samples: int = 0
    """In how many cases the statement was evaluated and not found false."""
    counterexample: Case | None = None
    suspect: Case | None = None
    """A case in which it looked false, though that could not be confirmed."""


@lru_cache(maxsize=1_000)
def _inputs(function: Any) -> tuple[Any, ...]:
    """The same in every draw, so that SymPy remembers the terms that it has built of them."""
    return tuple(sp.Dummy(parameter.name, real=True) for parameter in function.parameters)


class Cases:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._literal = Preparation(unfolded=None, literal=True)
        self._worked_out = Preparation(unfolded=None)
        self.whole = self._literal(problem.whole)
        self.nodes = [node for node in triggers(self.whole) if owner(node)]
        self.theories = list(dict.fromkeys(filter(None, map(owner, self.nodes))))
        self._functions = sorted({node.origin for node in self.whole.atoms(Unknown)}, key=lambda f: f.label)
        self._precisions = (8, 20, 50) if self.nodes else (30, 400, 5_000)
        self._random = Random(0)

    @cached_property
    def is_closed(self) -> bool:
        """Whether there is nothing to choose: no symbol, no function and no prior."""
        return not next(self._drawn((), wild=False), True)

    def sides(self, relation: Any, case: Case) -> dict[str, str]:
        """The values of both sides, with enough digits to tell them apart, or with their difference."""
        left, right = self._concrete(sp.Tuple(*relation.args), case)
        gap = sp.Add(left, -right, evaluate=False)
        for evaluation in (evaluations := [Evaluation(case, digits) for digits in self._precisions]):
            if evaluation.value(gap) != 0 or evaluation.value(gap) == 0:  # both are false for a ball around zero
                evaluations = [evaluation]
                break
        difference, *sides = map(evaluations[-1].value, (gap, left, right))
        values = dict(zip(("left side", "right side"), sides, strict=True))
        found = {name: number_text(value) for name, value in values.items()}
        is_close = difference != 0 and abs(difference) * 10**6 < abs(values["left side"])
        return found | ({"difference": number_text(difference)} if is_close else {})

    def survey(
        self,
        wanted: int,
        guesses: Sequence[Case] = (),
        wild: bool = False,
        digits: int = 30,
        spare: Sequence[Case] = (),
    ) -> Survey:
        """Evaluate the statement in up to `wanted` cases that meet the hypotheses.

        `guesses` come before any that are drawn, and `spare` ones after. `wild` draws look for a counterexample.
        """
        stated = sp.Tuple(*(fact.entry.statement for fact in self.problem.facts))
        known = {node.origin for node in stated.atoms(Unknown) | self._literal(stated).atoms(Unknown)}
        if any(known & {function, function.general} and not function.arbitrary for function in self._functions):
            return Survey()  # a function drawn at random would not obey the facts
        samples, failures, suspect = 0, 0, None
        is_identity = not self.problem.statement.has(sp.Ne, sp.Lt, sp.Gt, sp.Le, sp.Ge)
        hints = self.problem.hints
        guesses, spare = ([*guesses, *hints], spare) if wild else (guesses, [*spare, *hints])
        wanted += len(hints) * (wild and wanted > 3)
        drawn = islice(self._drawn(guesses, wild), len(guesses) + _DRAWS + wanted)
        for case in chain(drawn, islice(self._drawn(spare, wild), len(spare))) if wanted else ():
            try:
                if not self._may_apply(case):
                    continue
                looks = self.truth(self.problem.statement, case, digits, rough=True)
            except Unsupported:
                if (failures := failures + 1) > 3 + 10 * wild and not samples:
                    break
                continue
            # A tiny gap is beyond a rough look, and so is an equality, such as the one that refutes x² ≠ 2.
            is_doubtful = looks is False or (looks is None and wild and not is_identity and samples < len(guesses))
            if is_doubtful and self._is_free(case) and self.refutes(case):
                return Survey(samples, case)
            if looks is False and suspect is None:
                suspect = case if self.meets_hypotheses(case) else None
                if suspect is None:  # it neither held nor broke the statement
                    if (failures := failures + 1) > 3 + 10 * wild:
                        break
                    continue
            if (samples := samples + 1) >= wanted + 8 * (suspect is not None):
                break
        return Survey(samples, suspect=suspect)

    def witness(self, guesses: Sequence[Case]) -> Case | None:
        """A case that is certain to meet the hypotheses."""
        drawn = islice(self._drawn([*guesses, *self.problem.hints], wild=True), 5 * _DRAWS)
        likely = islice(filter(self._may_apply, drawn), 10)
        return next((case for case in likely if all(self.decided(p, case) for p in self.problem.premises)), None)

    def _is_free(self, case: Case) -> bool:
        """A case cannot choose the model's own functions, nor constants that an outside theorem speaks of."""
        constants = [symbol for symbol in case if isinstance(symbol, Constant)]
        return all(function.arbitrary for function in self._functions) and not self.problem.trusted.has(*constants)

    def _may_apply(self, case: Case) -> bool:
        if not self.is_admitted(case):
            return False
        for premise in self.problem.premises:
            try:
                found = self.truth(premise, case, rough=True)
            except Unsupported:
                return False
            if found is False or (found is None and not (premise.is_Equality or premise.has(sp.Le, sp.Ge, Shape))):
                return False
        return True

    def is_admitted(self, case: Case) -> bool:
        return all(admits(symbol, case[symbol]) for symbol in free(self.whole) if symbol in case)

    def truth(self, statement: Any, case: Case, digits: int = 30, rough: bool = False) -> bool | None:
        return Evaluation(case, digits, rough).truth(self._concrete(statement, case))

    def _concrete(self, expression: Any, case: Case) -> Any:
        functions = {key: value for key, value in case.items() if isinstance(value, sp.Lambda)}
        return self._literal(interpreted(self._literal(expression), functions))

    def decided(self, statement: Any, case: Case) -> bool | None:
        """The truth of a statement, for certain, at rising precision."""
        with suppress(Unsupported):
            for digits in self._precisions:
                if (found := self.truth(statement, case, digits)) is not None or not is_flat(self._literal(statement)):
                    return found
        return None

    def meets_hypotheses(self, case: Case) -> bool:
        needed = (*self.problem.given, *self.problem.conditions)
        return self.is_admitted(case) and all(self._confirmed(part, case) for part in needed)

    def refutes(self, case: Case, by_proof: bool = False) -> bool:
        found = self.decided(self.problem.statement, case)
        is_false = found is False or (found is None and by_proof and self._proved(sp.Not(self.problem.statement), case))
        return is_false and self.meets_hypotheses(case)

    def obstacle(self, case: Case) -> str:
        """Why a case neither refutes the statement nor bears it out."""
        try:
            unsure = [p for p in (*self.problem.premises, self.problem.statement) if self.truth(p, case, 8) is None]
        except Unsupported as reason:
            return str(reason)
        return f"balls do not tell whether {text(unsure[0])}" if unsure else "it may be undefined"

    def _confirmed(self, statement: Any, case: Case) -> bool:
        found = self.decided(statement, case)
        return self._proved(statement, case) if found is None else found

    def _proved(self, statement: Any, case: Case) -> bool:
        """Where numbers cannot tell, as with a quantifier or a supremum, the prover may."""
        numbers = {key: value for key, value in case.items() if isinstance(key, sp.Symbol)}
        functions = {key: value for key, value in case.items() if isinstance(value, sp.Lambda)}
        with suppress(Unsupported, Exhausted):
            context = replace(self.problem, given=(), seconds=5).context()
            for goal in (*self.problem.steps, statement):
                concrete = substitute(interpreted(Preparation(literal=True)(goal), functions), numbers)
                if concrete.has(sp.nan, sp.zoo) or context.establish(concrete) is None:
                    return False
                context = context.knowing(concrete, "a step")
            return True
        return False

    def _drawn(self, guesses: Sequence[Case], wild: bool) -> Iterator[Case]:
        starts: list[Case] = [{}]
        for theory in self.theories:
            mine = [node for node in self.nodes if owner(node) is theory and isinstance(node, sp.Expr)]
            starts = [{**a, **b} for a in starts for b in theory.cases(mine, self.problem.given, self._random)]
        if wild:  # the simplest counterexample is the easiest to confirm, and to read
            starts.sort(key=lambda start: sum(1 for _ in sp.preorder_traversal(sp.Tuple(*start.values()))))
        symbols = ordered(free(self.whole))
        for guess, start in zip(chain(guesses, cycle([{}])), cycle(starts), strict=False):
            case = {symbol: guess[symbol] for symbol in symbols if symbol in guess} | dict(start)
            case |= {key: guess[key] for key in start if key in guess and not isinstance(key, sp.Symbol)}
            case = {symbol: self._number(symbol, wild) for symbol in symbols} | case
            case |= {function: self._function(function) for function in self._functions}
            if not any(symbol in guess for symbol in symbols):
                self._solve_equations(case, start)
            yield case

    def _number(self, symbol: Any, wild: bool) -> Any:
        for _ in range(50):
            size = self._random.choice(_WILD if wild and not self.nodes else _MILD)
            size = sp.Integer(self._random.randint(0, 6)) if symbol.is_integer else size
            if admits(symbol, value := size * self._random.choice((1, 1, -1))):
                return value
        return sp.S.One  # not admitted either, so the case is passed over

    def _function(self, function: Any) -> sp.Lambda:
        inputs = _inputs(function)
        line, curve = (sum((self._random.choice(_MILD) * u for u in inputs), self._random.choice(_MILD)) for _ in "12")
        bend = self._random.choice((1, 1, 0, -1)) * curve**2 / 4
        return sp.Lambda(inputs, 1 + curve**2 if function.is_nonnegative is True else line + bend)

    def _solve_equations(self, case: dict[Any, Any], fixed: Mapping[Any, Any]) -> None:
        """Chance never meets an equation, so one that is linear in some symbol is solved for it."""
        used = set(fixed)
        for equation in (part for given in self.whole[1:] for part in conjuncts(given) if part.is_Equality):
            difference = self._worked_out(equation.lhs - equation.rhs)
            for symbol in ordered(free(difference) - used):
                if not leaves(difference) and (line := difference.as_poly(symbol)) and line.degree() == 1:
                    numbers = {other: case[other] for other in free(difference) - {symbol}}
                    if (value := substitute(-line.nth(0) / line.nth(1), numbers)).is_real:
                        case[symbol] = value
                        break
            used |= free(difference)

    def described(self, case: Case) -> dict[str, str]:
        """A case for a reader. A value of the noise matters only outside every expectation."""
        shown = {key: value for key, value in case.items() if is_random(self.whole) or not isinstance(key, Noise)}
        return {key.label if isinstance(key, type) else text(key): text(value) for key, value in shown.items()}
