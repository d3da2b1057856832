"""Values and truth values in one concrete case: exact where all is rational, and in balls elsewhere."""

import math
import operator
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any

import sympy as sp
from flint import arb, ctx, fmpq
from sympy.logic.boolalg import BooleanAtom

from ...derivations.language import D, ForAll, Inf, relation, substitute
from ...derivations.language.binders import Extremum, opened
from ...derivations.language.statements import Curved, Shape
from .expressions import ELEMENTARY, leaves
from .matching import triggers
from .normal import normaliser
from .preparation import Preparation
from .theory import Case, Unsupported, owner

MAX_EXACT_BITS = 200_000
MAX_TERMS = 2_000
PANELS = 64
ROUGH_POINTS, POINTS = 300, 20_000
_COMPARISONS = {sp.Eq: operator.eq, sp.Ne: operator.ne, sp.Le: operator.le, sp.Lt: operator.lt}
_COMPARISONS |= {sp.Ge: operator.ge, sp.Gt: operator.gt}
_worked_out = Preparation(unfolded=None)


class Evaluation:
    """A `rough` one takes derivatives by differences and means by plain quadrature, so that it shares nothing with
    the proof that it checks. Only one that is not rough confirms anything."""

    def __init__(self, case: Case, digits: int = 30, rough: bool = False) -> None:
        self.case, self.digits, self.rough = case, digits, rough
        self._values: dict[Any, Any] = {}
        self._allowance = iter(range(ROUGH_POINTS if rough else POINTS))

    def truth(self, statement: Any) -> bool | None:
        """None if the balls do not tell. Raises `Unsupported` where there is no value."""
        if isinstance(statement, BooleanAtom):
            return bool(statement)
        if statement.is_Relational:
            return self._compare(statement)
        if isinstance(statement, sp.And | sp.Or):
            return self._connective(statement)
        if isinstance(statement, sp.Not):
            return None if (inner := self.truth(statement.args[0])) is None else not inner
        if isinstance(statement, sp.Implies):
            if (premise := self.truth(statement.args[0])) is False or (then := self.truth(statement.args[1])):
                return True
            return then if premise else None
        if isinstance(statement, sp.Equivalent):
            found = set(map(self.truth, statement.args))
            return False if {True, False} <= found else None if None in found else True
        if self.rough and isinstance(statement, Curved) and statement.low.is_finite and statement.high.is_finite:
            return self._one_chord(statement)
        if isinstance(statement, Shape):
            return self.truth(_meaning(statement))
        if isinstance(statement, ForAll):
            return self._for_all(statement)
        if theory := owner(statement):
            return theory.holds(statement, self.case)
        raise Unsupported(f"no number tells whether {statement}")

    def _connective(self, statement: Any) -> bool | None:
        """One false part decides a conjunction, and one true part a disjunction, even if others have no value."""
        decisive, found, failures = isinstance(statement, sp.Or), [], []
        for part in statement.args:
            try:
                found.append(self.truth(part))
            except Unsupported as failure:
                failures.append(failure)
            if decisive in found:
                return decisive
        if failures and not found:
            raise failures[0]
        return None if failures or None in found else not decisive

    def _compare(self, statement: Any) -> bool | None:
        with ctx.workprec(_bits(self.digits)):
            difference = self.value(statement.lhs) - self.value(statement.rhs)
        if isinstance(difference, arb) and difference.contains(0) and not difference.is_zero():
            if self.rough or not self._is_exactly_zero(statement.lhs - statement.rhs):
                return None
            difference = 0
        return bool(_COMPARISONS[statement.func](difference, 0))

    def _is_exactly_zero(self, term: Any) -> bool:
        term = _worked_out(term)
        if leaves(term):
            return False
        number = normaliser()(
            substitute(term, {s: value for s, value in self.case.items() if isinstance(s, sp.Symbol)})
        )
        return number == 0 or (bool(number.is_algebraic) and sp.minimal_polynomial(number).is_Symbol)

    def _one_chord(self, shape: Any) -> bool | None:
        """A first look at a convex or concave function, whose definition takes 64 chords."""
        a, b = shape.low, shape.high
        sag = shape.body_at(a) + shape.body_at(b) - 2 * shape.body_at((a + b) / 2)
        holds = self.truth(sp.Or(relation(b, "<", a), relation(_worked_out(shape.sign * sag), ">=", 0)))
        return None if holds else holds

    def _for_all(self, statement: Any) -> bool | None:
        """A point can refute it. Only a finite range of integers can confirm it."""
        variable = statement.variable
        low, high = (None if end.is_infinite else self.value(end) for end in (statement.low, statement.high))
        if isinstance(low, arb) or isinstance(high, arb):
            return None
        start = low if low is not None else (high - 6 if high is not None else fmpq(-3))
        stop = high if high is not None else start + 6
        whole = range(int(start.ceil()), min(int(stop.floor()), int(start.ceil()) + 20) + 1)
        points = map(fmpq, whole) if variable.is_integer else (start + (stop - start) * k / 3 for k in range(4))
        admitted = (sp.Rational(int(point.p), int(point.q)) for point in points if start <= stop)
        found = {self.at(variable, point).truth(statement.body) for point in admitted if admits(variable, point)}
        complete = start > stop or (variable.is_integer and None not in (low, high) and stop - start < 20)
        return False if False in found else True if complete and None not in found else None

    def at(self, variable: Any, value: Any, digits: int | None = None) -> "Evaluation":
        if next(self._allowance, None) is None:
            raise Unsupported("it would have to be evaluated at too many points")
        inner = Evaluation({**self.case, variable: value}, digits or self.digits, self.rough)
        inner._allowance = self._allowance
        return inner

    def value(self, term: Any) -> Any:
        if term not in self._values:
            with ctx.workprec(_bits(self.digits)):
                try:
                    found = self._value(term)
                except ZeroDivisionError:
                    raise Unsupported(f"{term} divides by zero") from None
            if isinstance(found, arb) and not found.is_finite():
                raise Unsupported(f"{term} has no finite enclosure")
            self._values[term] = found
        return self._values[term]

    def _value(self, term: Any) -> Any:
        if term.is_Rational:
            return fmpq(term.p, term.q)
        if term.is_Symbol and term in self.case:
            return given if isinstance(given := self.case[term], arb) else self.value(given)
        if term in (sp.pi, sp.E):
            return arb.pi() if term == sp.pi else arb.const_e()
        if term.is_Add or term.is_Mul:
            return reduce(operator.add if term.is_Add else operator.mul, map(self.value, term.args))
        if term.is_Pow:
            return _power(*map(self.value, term.args))
        if isinstance(term, (*ELEMENTARY, sp.Abs, sp.sign, sp.Max, sp.Min, sp.factorial, sp.binomial)):
            return _function(term.func, *map(self.value, term.args))
        if isinstance(term, sp.CRootOf):
            radius = sp.Rational(1, 10**self.digits)
            return arb(self.value(term.eval_rational(radius)), self.value(2 * radius))
        if theory := owner(term):
            return self._by_theory(theory, term)
        if isinstance(term, D | sp.Integral) and (theory := next(filter(None, map(owner, triggers(term))), None)):
            return self._by_theory(theory, term)
        if isinstance(term, D):
            return self._difference_quotient(term) if self.rough else self.value(_derivative(term))
        if isinstance(term, sp.Sum | sp.Integral | Extremum):
            return self._over_range(term)
        raise Unsupported(f"{term} has no value in this case")

    def _by_theory(self, theory: Any, term: Any) -> Any:
        if any(isinstance(value, arb) for value in self.case.values()):
            raise Unsupported(f"{theory.name} needs exact parameters")
        if self.rough and (found := theory.estimate(term, self.case)):
            return arb(*found)
        found = theory.enclose(term, self.case, self.digits)
        return found if isinstance(found, arb) else self.value(found)

    def _difference_quotient(self, term: D) -> Any:
        order, step = term.order, sp.Rational(1, 10**self.digits)
        point = substitute(term.point, {s: value for s, value in self.case.items() if isinstance(value, sp.Expr)})
        digits = (order + 2) * self.digits
        with ctx.workprec(_bits(digits)):
            near = [
                self.at(term.variable, point + (k - sp.Rational(order, 2)) * step, digits) for k in range(order + 1)
            ]
            total = sum((-1) ** (order - k) * math.comb(order, k) * at.value(term.body) for k, at in enumerate(near))
            quotient = arb(total) / self.value(step) ** order
        return quotient + arb(0, 1) * (1 + abs(quotient)) * self.value(step)

    def _over_range(self, term: Any) -> Any:
        body, variable, ends, _ = opened(term)
        if not isinstance(term, sp.Sum) and not (simpler := normaliser()(_worked_out(term))).has(term.func):
            return self.value(simpler)
        low, high = map(self.value, ends)
        if isinstance(term, sp.Sum):
            first, last = _whole(low), _whole(high)
            if not -1 <= last - first < MAX_TERMS:
                raise Unsupported(f"{term} runs backwards, or is too long")
            return sum((self.at(variable, sp.Integer(k)).value(body) for k in range(first, last + 1)), fmpq(0))
        if any(isinstance(value, arb) for value in self.case.values()):
            raise Unsupported("enclosures over ranges are not nested")
        cuts = [arb(low + (high - low) * k / PANELS) for k in range(PANELS + 1)]
        panels = [arb(self.at(variable, a.union(b)).value(body)) for a, b in pairwise(cuts)]
        if isinstance(term, sp.Integral):
            return sum(panels) * (high - low) / PANELS
        return reduce(arb.min if isinstance(term, Inf) else arb.max, panels)


@lru_cache(maxsize=100)
def _meaning(shape: Any) -> Any:
    return _worked_out(shape.meaning)


def _derivative(term: D) -> Any:
    if (found := _worked_out(term)).has(D):
        raise Unsupported(f"{term} need not exist")
    return found


def _bits(digits: int) -> int:
    return math.ceil(digits * math.log2(10)) + 16


def _whole(number: Any) -> int:
    if not (isinstance(number, fmpq) and number.q == 1):
        raise Unsupported(f"{number} is not a whole number")
    return int(number.p)


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, fmpq) and isinstance(base, fmpq):
        if exponent.q > 1 and base >= 0 and exponent.q < 100:
            root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
            base, exponent = (root, fmpq(exponent.p)) if root ** int(exponent.q) == base else (base, exponent)
        if exponent.q == 1 and abs(exponent) * base.height_bits() < MAX_EXACT_BITS:
            return base ** int(exponent.p)
    if isinstance(exponent, fmpq) and exponent.q == 1:
        # Arb's own power has no value on a ball around zero.
        size = (
            arb(base) ** abs(exponent.p)
            if not arb(base).contains(0)
            else arb(0, arb(base).abs_upper() ** abs(exponent.p))
        )
        return fmpq(1) if exponent == 0 else size if exponent > 0 else 1 / size
    if base == 0 and exponent > 0:
        return fmpq(0)
    if not base > 0:
        raise Unsupported("a root of a number that is not known to be positive")
    return arb(base) ** arb(exponent)


def _function(function: Any, *numbers: Any) -> Any:
    first = numbers[0]
    if function is sp.Abs:
        return abs(first)
    if function is sp.sign:
        return fmpq(1 if first > 0 else -1 if first < 0 else 0) if first > 0 or first < 0 or first == 0 else arb(0, 1)
    if function in (sp.Max, sp.Min):
        if all(isinstance(number, fmpq) for number in numbers):
            return (max if function is sp.Max else min)(numbers)
        return reduce(arb.max if function is sp.Max else arb.min, map(arb, numbers))
    if function in (sp.factorial, sp.binomial):
        if not 0 <= (count := _whole(numbers[-1])) < MAX_TERMS:
            raise Unsupported(f"{count} is negative, or too large")
        factorial = fmpq(math.factorial(count))
        return (
            factorial
            if function is sp.factorial
            else reduce(operator.mul, (first - k for k in range(count)), 1) / factorial
        )
    return getattr(arb(first), function.__name__)()


@lru_cache(maxsize=10_000)
def admits(symbol: Any, value: Any) -> bool:
    """Whether a number meets the symbol's own assumptions."""
    return all(getattr(value, f"is_{name}") == truth for name, truth in symbol.assumptions0.items())


def bounds(number: Any) -> tuple[Any, Any] | None:
    """Rationals on either side of a closed elementary term."""
    try:
        ball = arb(Evaluation({}, 15).value(number))
    except Unsupported:
        return None
    ends = [end.man_exp() for end in (ball.lower(), ball.upper())]
    if any(abs(exponent) > 2_000 for _, exponent in ends):
        return None
    low, high = (sp.Integer(int(mantissa)) * sp.Integer(2) ** int(exponent) for mantissa, exponent in ends)
    return low, high


def number_text(value: Any) -> str:
    """A short fraction as it is, and anything else to ten digits, which are right but for the last."""
    if isinstance(value, fmpq) and value.height_bits() < 80:
        return str(value)
    with ctx.workprec(64):
        return arb(value).str(10, radius=False) if arb(value).rel_accuracy_bits() > 8 else arb(value).str(3)
