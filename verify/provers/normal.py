"""One form for equal terms: a sum of products of powers of atoms, whose insides are in this form too.

Every step holds wherever the term is defined, whatever the hypotheses.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from math import comb, prod
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from ...derivations.language import Inf, Liminf, Limsup, Sup, substitute
from ...derivations.language.binders import AtInfinity, Extremum, fresh, opened, scope
from ...derivations.language.brackets import rebuilt
from .expressions import factors, free, moves, ordered, split, without
from .powers import as_power, common_factor, prime_powers
from .theory import Unsupported, owner

MAX_TERMS = 600
"""A product that would have more terms is left closed."""
MAX_UNROLLED = 50


class Bound(sp.Dummy):
    """The variable of a binder in normal form. It is numbered by how deeply binders nest inside."""

    __slots__ = ()


class Normaliser:
    """`hypotheses` are those that theories own. With `settled`, their nodes are taken as normal already."""

    def __init__(self, hypotheses: tuple[Any, ...], settled: bool = False) -> None:
        self._hypotheses = hypotheses
        self._settled = None if settled else Normaliser(hypotheses, settled=True)
        self._done: dict[Any, Any] = {}

    def __call__(self, term: Any) -> Any:
        if not term.args:
            return term
        if term not in self._done:
            self._done[term] = self._normal(term)
        return self._done[term]

    def _normal(self, term: Any) -> Any:
        if term.is_Add:
            return sp.Add(*map(self, term.args))
        if term.is_Mul:
            return self._product(map(self, term.args))
        if term.is_Pow or isinstance(term, sp.exp):
            base, exponent = as_power(term)
            return self._power(self(base), self(exponent))
        if isinstance(term, sp.Abs):
            return self._size(self(term.args[0]))
        if isinstance(term, sp.log):
            return self._logarithm(self(term.args[0]))
        if isinstance(term, sp.sinh | sp.cosh | sp.tanh):
            return self(term.func(sp.Symbol("u")).rewrite(sp.exp).xreplace({sp.Symbol("u"): term.args[0]}))
        if isinstance(term, sp.sin | sp.cos | sp.tan):
            return self._trigonometric(term.func, self(term.args[0]))
        if term.func is sp.binomial and term.args[1].is_Integer and term.args[1] <= MAX_UNROLLED:
            return self(sp.Mul(*((term.args[0] - k) / (k + 1) for k in range(term.args[1]))))
        if not isinstance(term, Boolean) and (theory := owner(term)):
            if self._settled is None:
                return term
            try:
                return self._settled(theory.normalise(term, self._hypotheses))
            except Unsupported:
                pass
        if binding := scope(term):
            if isinstance(binding.variable, Bound):  # or the binders inside would be numbered past it
                variable = fresh(binding.variable)
                binding = binding._replace(
                    body=substitute(binding.body, {binding.variable: variable}), variable=variable
                )
            body, others = self(binding.body), [self(other) for other in binding.others]
            if isinstance(term, sp.Integral | sp.Sum):
                return self._linear(term.func, body, binding.variable, *others)
            if isinstance(term, Extremum):
                return self._extremum(term.func, body, binding.variable, *others)
            if isinstance(term, AtInfinity):
                return self._limit(term.func, body, binding.variable)
            return _renamed(binding.build, body, binding.variable, *others, keep_signs=True)
        return term if owner(term) else rebuilt(term, [self(part) for part in term.args])

    def _product(self, parts: Iterable[Any]) -> Any:
        parts = list(parts)
        choices = [sp.Add.make_args(factor) for factor in parts]
        if prod(map(len, choices)) > 10 * MAX_TERMS:
            return sp.Mul(*parts)
        return sp.Add(*(self._monomial(sp.Mul(*choice)) for choice in product(*choices)))

    def _monomial(self, term: Any) -> Any:
        """Multiplying roots or sizes together can free a sum from under them."""
        parts = sp.Mul.make_args(term)
        opened = [self._opened(factor) for factor in parts]
        return self._product(opened) if any(factor.is_Add for factor in opened) else term

    def _opened(self, factor: Any) -> Any:
        if factor.is_Pow and factor.base.is_Add and factor.exp.is_Integer and factor.exp > 0:
            return self._power(*factor.args)
        return factor

    def _power(self, base: Any, exponent: Any) -> Any:
        if exponent.is_Integer and exponent >= 0:
            if not base.is_Add:
                return self._monomial(base**exponent)
            if exponent > MAX_TERMS or comb(len(base.args) + exponent - 1, int(exponent)) > MAX_TERMS:
                return base**exponent
            result = sp.S.One
            for _ in range(exponent):
                result = self._product([result, base])
            return result
        monomial, rest = common_factor(base)
        parts = [*sp.Mul.make_args(monomial), rest]
        if monomial.could_extract_minus_sign():
            parts = [*sp.Mul.make_args(-monomial), sp.S.NegativeOne, rest]
        safe, others = sp.sift(parts, lambda factor: bool(exponent.is_integer or factor.is_nonnegative), binary=True)
        if not exponent.is_Rational and not exponent.is_integer and any(not factor.is_positive for factor in safe):
            safe, others = [], parts
        return self._product(self._raised(factor, exponent) for factor in (*safe, sp.Mul(*others)))

    def _raised(self, factor: Any, exponent: Any) -> Any:
        if factor.is_Pow and factor.exp == -1:
            return self._raised(factor.base, -exponent)
        if exponent.is_Rational or not factor.is_positive:
            return self._monomial(factor**exponent)
        if factor.is_Rational and (primes := prime_powers(factor)) != {factor: 1}:
            return self._product(self._raised(prime, self(power * exponent)) for prime, power in primes.items())
        base, inner = factor.as_base_exp() if not factor.is_Rational else (factor, 1)
        if not base.is_positive:
            base, inner = factor, 1
        return self._monomial(sp.Mul(*(base**term for term in sp.Add.make_args(self(inner * exponent)))))

    def _size(self, argument: Any) -> Any:
        monomial, rest = common_factor(argument)
        rest = -rest if rest.could_extract_minus_sign() else rest
        sizes = []
        for factor in (*factors(monomial), rest):
            base, power = factor.as_base_exp() if factor.is_Pow and factor.exp.is_Integer else (factor, sp.S.One)
            if base.is_nonpositive:
                sizes.append(self(sp.Pow(-base, power)))
            elif base.is_nonnegative or power.is_even or isinstance(base, sp.Abs):
                sizes.append(factor)
            else:
                sizes.append(sp.Abs(base, evaluate=False) ** power)
        return self._product(sizes)

    def _logarithm(self, argument: Any) -> Any:
        monomial, rest = common_factor(argument)
        positive, others = sp.sift([*sp.Mul.make_args(monomial), rest], lambda f: bool(f.is_positive), binary=True)
        terms = [sp.log(sp.Mul(*others), evaluate=False)] if others else []
        for factor in positive:
            if factor.is_Rational:
                terms += [power * sp.log(prime) for prime, power in prime_powers(factor).items()]
            elif (factor.is_Pow or isinstance(factor, sp.exp)) and factor.as_base_exp()[0].is_positive:
                base, power = factor.as_base_exp()
                terms.append(self(power * sp.log(base)))
            else:
                terms.append(sp.log(factor))
        return sp.Add(*terms)

    def _trigonometric(self, function: Any, angle: Any) -> Any:
        if function is sp.tan:
            return self(sp.sin(angle) / sp.cos(angle))
        whole, _ = angle.as_coeff_Mul()
        if angle.is_Add or (whole.is_Integer and 1 < abs(whole) <= 20 and not angle.is_number):
            a = angle.args[0] if angle.is_Add else angle / abs(whole)
            b = angle - a
            if function is sp.sin:
                return self(sp.sin(a) * sp.cos(b) + sp.cos(a) * sp.sin(b))
            return self(sp.cos(a) * sp.cos(b) - sp.sin(a) * sp.sin(b))
        return function(angle)

    def _linear(self, kind: Any, body: Any, variable: Any, low: Any, high: Any) -> Any:
        length = self(high - low + (1 if kind is sp.Sum else 0))
        if length == 0:
            return length
        if kind is sp.Sum and length.is_Integer and 0 < length <= MAX_UNROLLED:
            return self(sp.Add(*(substitute(body, {variable: low + k}) for k in range(length))))
        terms = []
        for outside, inside in (split(term, variable) for term in sp.Add.make_args(body)):
            if inside == 1:
                total = length
            elif kind is sp.Integral:
                total = self._integral(inside, variable, low, high)
            else:
                total = self._sum(inside, variable, low, high)
            terms.append(self._product([outside, total]))
        return sp.Add(*terms)

    def _sum(self, body: Any, variable: Any, low: Any, high: Any) -> Any:
        base, power = body.as_base_exp()
        if base == variable and power.is_Integer and 0 < power <= MAX_UNROLLED:
            faulhaber: Any = sp.bernoulli(power + 1, variable) / (power + 1)
            return self(faulhaber.xreplace({variable: high + 1}) - faulhaber.xreplace({variable: low}))
        return _renamed(lambda f, *limit: sp.Sum(f, limit), body, variable, low, high)

    def _integral(self, body: Any, variable: Any, low: Any, high: Any) -> Any:
        base, power = body.as_base_exp()
        if base == variable and power.is_Rational:
            return self(sp.log(high / low) if power == -1 else (high ** (power + 1) - low ** (power + 1)) / (power + 1))
        inner = [factor for factor in sp.Mul.make_args(body) if isinstance(factor, sp.Integral)]
        if len(inner) == 1:
            # Fubini: integrals over a rectangle are nested in one order.
            integrand, other, ends, _ = opened(inner[0])
            if variable not in free(sp.Tuple(*ends)) and sp.Tuple(*ends).sort_key() < sp.Tuple(low, high).sort_key():
                renamed = sp.Dummy(real=True)
                integrand = without(body, inner[0]) * substitute(integrand, {other: renamed})
                return self(sp.Integral(integrand, (variable, low, high), (renamed, *ends)))
        return _renamed(lambda f, *limit: sp.Integral(f, limit), body, variable, low, high)

    def _limit(self, kind: Any, body: Any, index: Any) -> Any:
        """A factor of known sign comes out, and a negative one swaps the upper limit for the lower."""
        monomial, rest = common_factor(body)
        fixed = [f for f in sp.Mul.make_args(monomial) if not moves(f, index) and (f.is_positive or f.is_negative)]
        scale = sp.Mul(*fixed) * (-1 if rest.could_extract_minus_sign() else 1)
        kind = kind if scale.is_positive else {Limsup: Liminf, Liminf: Limsup}.get(kind, kind)
        return scale * kind(self._product([body, 1 / scale]), index)

    def _extremum(self, kind: Any, body: Any, variable: Any, low: Any, high: Any) -> Any:
        weights: dict[Any, Any] = defaultdict(lambda: sp.S.Zero)
        bound = _bound(body, variable)
        for outside, inside in (split(term, variable) for term in sp.Add.make_args(body)):
            weights[substitute(inside, {variable: bound})] += outside
        constant = weights.pop(sp.S.One, sp.S.Zero)
        if not weights:
            return constant
        signed = (weights[inside] for inside in ordered(weights) if not weights[inside].is_Add)
        scale = next((weight for weight in signed if weight.is_positive or weight.is_negative), sp.S.One)
        scaled = sp.Add(*(self._product([weight, 1 / scale, inside]) for inside, weight in weights.items()))
        kind = kind if scale.is_positive else Sup if kind is Inf else Inf
        end = low if kind is Inf else high
        return constant + self._product(
            [scale, end if scaled == bound and end.is_finite else kind(scaled, bound, low, high)]
        )


@cache
def normaliser(hypotheses: tuple[Any, ...] = ()) -> Normaliser:
    return Normaliser(hypotheses)


@lru_cache(maxsize=20_000)
def _bound(body: Any, variable: Any, keep_signs: bool = False) -> Bound:
    height = 1 + max((symbol.dummy_index for symbol in body.atoms(Bound) - {variable}), default=0)
    assumptions = variable.assumptions0 if keep_signs else {"integer" if variable.is_integer else "real": True}
    return Bound(f"v{height}", dummy_index=height, **assumptions)


def _renamed(build: Any, body: Any, variable: Any, *others: Any, keep_signs: bool = False) -> Any:
    bound = _bound(body, variable, keep_signs)
    return build(substitute(body, {variable: bound}), bound, *others)
