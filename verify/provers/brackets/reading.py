"""An expression of the language, read as a polynomial in replicas. The rules are applied at each mean and sum."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count, islice, permutations
from typing import Any

import sympy as sp

from ....derivations.language.binders import D
from ....derivations.language.brackets import Bracket, Expectation, LogPartition, Named, rebuilt
from ....derivations.language.channels import Channel, Posterior
from ....derivations.language.layers import Partial, SameSite
from ....derivations.language.variables import Known, Node, Sample, Signal, Variable
from .dependence import dependence
from .derivatives import carried_out
from .errors import NotDifferentiable, TooLarge
from .graphs import Factor, Factors, Label, renamed
from .rules import exchange_signal, integrate_by_parts, sum_over
from .terms import (
    DELTA,
    NONE,
    ONE,
    OPEN,
    SAME_SITE,
    SAMPLE,
    SIGNAL,
    Kind,
    Polynomial,
    add,
    constant,
    head,
    label,
    mapped,
    monomial,
    multiply,
    site,
    unused,
)
from .writing import tidy, written

MAX_POWER = 64
MAX_WRITTEN_OUT = 16
"""A sum with at most this many terms is written out."""
Summed = frozenset[Any]


@lru_cache(maxsize=20_000)
def normalised(expression: Any, common_factor: bool = False) -> Any:
    if not expression.has(Node, sp.Sum):
        return expression
    if not isinstance(expression, sp.Expr):
        return rebuilt(expression, [normalised(part) for part in expression.args])
    for _ in range(3):
        polynomial = read(expression)
        before, expression = expression, written(polynomial, common_factor)
        # Functions may have multiplied out to a polynomial, as in |f|·|f|, or had two of their sites tied.
        heads = {factor.head for term in polynomial for graph, _ in term for factor, _ in graph}
        if expression == before or not any(_is_compound(what) for what in heads):
            break
    return expression


def _is_compound(what: Any) -> bool:
    return what.kind is Kind.FUNCTION and not isinstance(what.value, LogPartition) and what.value.has(Node)


@lru_cache(maxsize=50_000)
def read(expression: Any, summed: Summed = frozenset()) -> Polynomial:
    """`summed` holds the indices of the sums around the expression."""
    if expression.is_Rational:
        return monomial([], Fraction(expression.p, expression.q))
    if expression.is_Mul:
        return reduce(multiply, (read(part, summed) for part in expression.args))
    if not expression.has(Node, sp.Sum, sp.KroneckerDelta, *summed):
        return _functions(expression)
    return _by_rule(expression, summed) if _has_rule(expression, summed) else _opaque(expression, summed)


def _has_rule(expression: Any, summed: Summed) -> bool:
    match expression:
        case Variable() | sp.KroneckerDelta():
            return all(index in summed or not index.has(Node, *summed) for index in _subscripts(expression))
        case sp.Pow():
            whole = expression.exp.is_Integer and expression.exp > 0
            return whole and not (isinstance(expression.base, sp.Abs) and expression.exp.is_odd)
        case sp.Derivative() | sp.Subs():
            return expression.has(Node)
    return isinstance(expression, sp.Add | sp.Sum | D | Named | Bracket | LogPartition | Expectation)


def _subscripts(entry: Any) -> Sequence[Any]:
    return entry.indices if isinstance(entry, Variable) else entry.args[:2]


def _by_rule(expression: Any, summed: Summed) -> Polynomial:
    match expression:
        case sp.Add():
            return add(read(term, summed) for term in expression.args)
        case sp.Pow():
            base, power = expression.args
            if power > MAX_POWER:
                raise TooLarge(f"a power of a bracket expression may be {MAX_POWER} at most")
            return reduce(multiply, [read(base.args[0] if isinstance(base, sp.Abs) else base, summed)] * int(power))
        case Named():
            return read(expression.body, summed)
        case Variable():
            return monomial([(_entry(expression, summed), 1)])
        case sp.KroneckerDelta():
            delta = SAME_SITE if isinstance(expression, SameSite) else DELTA
            return monomial([(constant(delta, *_sites(_subscripts(expression), summed)), 1)])
        case Bracket():
            model = _posterior(expression.model)
            return mapped(
                read(expression.body, summed),
                lambda factors: monomial(renamed(factors, {SAMPLE: label(model, unused(factors))})),
            )
        case LogPartition():
            model = _posterior(expression.model)
            return _functions(LogPartition(model)) if model.channels else {}
        case Expectation():
            return _expectation(expression, summed)
        case sp.Sum():
            total = _sum(expression.function, expression.limits, summed)
            return _opaque(expression, summed) if total is None else total
    try:
        return read(carried_out(expression, normalised), summed)
    except NotDifferentiable:
        return _opaque(expression, summed)


def _sites(indices: Sequence[Any], summed: Any) -> list[Label]:
    return [site(index, index in summed) for index in indices]


def _entry(variable: Variable, summed: Summed) -> Factor:
    array, replica = variable.array, NONE
    if isinstance(array, Signal | Sample):
        array, replica = Sample(array.name), SIGNAL if isinstance(array, Signal) else SAMPLE
    labels = (NONE if isinstance(array, Known) else OPEN, replica, *_sites(variable.indices, summed))
    return Factor(head(Kind.ARRAY, array, symmetric=array.symmetric), labels).renamed({})


@lru_cache(maxsize=1_000)
def _posterior(model: Posterior) -> Posterior:
    """One object for equal posteriors: no silent channel, each snr in one form, and only scalar ones as the label."""
    snrs = [sp.factor_terms(tidy(channel.args[0])) for channel in model.channels]
    channels = [Channel(snr, *channel.args[1:]) for snr, channel in zip(snrs, model.channels, strict=True) if snr != 0]
    channels.sort(key=lambda channel: (channel.noise.name, channel.order))
    return Posterior(channels, label=[channel.snr() for channel in channels if not channel.order])


def _response(channel: Channel) -> tuple[Polynomial, list[Label]]:
    slots = channel.noise.indices
    return read(sp.sqrt(channel.snr(*slots)) * channel.feature(*slots), frozenset(slots)), _sites(slots, slots)


def _expectation(expression: Expectation, summed: Summed) -> Polynomial:
    dependence(expression)  # refuses a sample outside every bracket
    fixed = expression.fixed

    def averaged(factors: Factors) -> Polynomial:
        factors = factors if fixed else exchange_signal(factors)
        mean = label(sp.Tuple(*fixed), unused(factors))
        return monomial([(f if _is_fixed(f, fixed) else f.renamed({OPEN: mean}), power) for f, power in factors])

    quiet = mapped(read(expression.body, summed), lambda factors: integrate_by_parts(factors, _response, fixed))
    result = mapped(quiet, averaged)
    if not fixed:
        return result
    # A conditional mean is still random: to the rules it is one more function that they cannot look into.
    rewritten = written(result)
    return _opaque(expression, summed) if rewritten == expression else read(rewritten, summed)


def _is_fixed(factor: Factor, fixed: Sequence[Any]) -> bool:
    array = factor.head.value
    return (array.signal if isinstance(array, Sample) and factor.labels[1] == SIGNAL else array) in fixed


def _sum(summand: Any, limits: Sequence[Any], summed: Summed) -> Polynomial | None:
    """None for a sum that the rules do not cover. The last limit is the outermost."""
    if not limits:
        return read(summand, summed)
    index, low, high = limits[-1]
    if low.is_Integer and high.is_Integer and 0 <= high - low < MAX_WRITTEN_OUT:
        inner = sp.Sum(summand, *limits[:-1]) if limits[:-1] else summand
        return add(read(inner.subs(index, value), summed) for value in range(low, high + 1))
    indices, strict = _sorted_indices(limits)
    models = [part.model for part in summand.atoms(Bracket, LogPartition)]
    bounds = sp.Tuple(low, high)
    if bounds.has(Node, sp.oo, -sp.oo, *summed) or any(model.free_symbols & set(indices) for model in models):
        return None
    inner = _sum(summand, limits[: -len(indices)], summed | set(indices))
    return None if inner is None else sum_over(inner, indices, bounds, strict)


def _sorted_indices(limits: Sequence[Any]) -> tuple[list[Any], bool]:
    """The outer indices that run in order, upwards or downwards, over one range; and whether they may not tie."""
    outermost, low, high = limits[-1]
    chains = []
    for gap, downwards in ((0, True), (0, False), (1, True), (1, False)):
        chain = [outermost]
        for index, *bounds in reversed(limits[:-1]):
            if index in chain or bounds != ([low, chain[-1] - gap] if downwards else [chain[-1] + gap, high]):
                break
            chain.append(index)
        chains.append((chain, bool(gap)))
    return max(chains, key=lambda found: len(found[0]))


def _opaque(expression: Any, summed: Summed) -> Polynomial:
    """A function that no rule opens, as one factor. Its arguments are normalised, and its summed sites abstracted."""
    indices = sorted(expression.free_symbols & summed, key=str)
    spare = (sp.Dummy(f"s{k}", dummy_index=k, integer=True) for k in count())
    slots = tuple(islice((slot for slot in spare if not expression.has(slot)), len(indices)))
    orders = list(permutations(indices)) if len(indices) <= 3 else [tuple(indices)]
    forms = {order: _with_normal_parts(expression.xreplace(dict(zip(order, slots, strict=True)))) for order in orders}
    order = min(orders, key=lambda order: sp.srepr(forms[order], order="none")) if orders[1:] else orders[0]
    symmetric = len(orders) > 1 and len(set(forms.values())) == 1
    return _functions(forms[order], dict(zip(slots, order, strict=True)), symmetric)


def _with_normal_parts(expression: Any) -> Any:
    if isinstance(expression, Variable | Expectation | Partial | D | sp.Derivative | sp.Subs):
        return expression
    homogeneous = isinstance(expression, sp.Abs | sp.Pow)
    return rebuilt(expression, [normalised(part, homogeneous) for part in expression.args])


def _functions(product: Any, sites: dict[Any, Any] | None = None, symmetric: bool = False) -> Polynomial:
    """Each factor of a product as it stands. `sites` gives the index that belongs in each slot."""
    sites = sites or {}
    result = ONE
    parts: Any = sp.Mul.make_args(product)
    symmetric = symmetric and sum(part.has(*sites) for part in parts) == 1
    for part in parts:
        if part.is_Rational:
            result = multiply(result, read(part))
            continue
        base, power = part.args if part.is_Pow and part.exp.is_Rational else (part, sp.S.One)
        depends = dependence(base)
        replica = SAMPLE if depends.sample else NONE
        if depends.signal and not (depends.sample or depends.noise or _signal_under_mean(base)):
            # A function of the signal alone is that of a replica, so Nishimori's identity can move it.
            base, replica = base.xreplace({entry: entry.sample for entry in base.atoms(Signal)}), SIGNAL
        slots = tuple(slot for slot in sites if base.has(slot))
        labels = (OPEN if depends.random else NONE, replica, *(site(sites[slot], summed=True) for slot in slots))
        factor = Factor(head(Kind.FUNCTION, base, slots, symmetric), labels).renamed({})
        result = multiply(result, monomial([(factor, Fraction(power.p, power.q))]))
    return result


def _signal_under_mean(expression: Any) -> bool:
    return any(mean.has(Signal) for mean in expression.atoms(Bracket, Expectation))
