"""Where an expression has a real value. SymPy simplifies as if it always had, so this is found first."""

from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.symbol import Str
from sympy.logic.boolalg import BooleanAtom, BooleanFunction

from ...derivations.language import D, ForAll, Named, relation, substitute
from ...derivations.language.binders import AtInfinity, Extremum, opened, scope
from ...derivations.language.functions import Unknown
from ...derivations.language.remainders import Remainder
from ...derivations.language.statements import Always, Chain, Curved, Monotone, Proposition
from .averages import average_of, is_nonnegative
from .expressions import ARITHMETIC, KINKED, can_stand_for, free, implies, is_flat, is_random, signs_of
from .matching import triggers
from .normal import normaliser
from .preparation import Preparation, applied
from .theory import Unsupported, owner

_TRANSPARENT = (sp.core.relational.Relational, BooleanFunction, Chain, Proposition, Remainder, *ARITHMETIC)
_simplified = Preparation()


@lru_cache(maxsize=50_000)
def conditions(node: Any, moving: frozenset[Any] = frozenset()) -> tuple[Any, ...]:
    """What must hold for `node` to be defined, and differentiable in the symbols `moving`. Inner conditions first."""
    return tuple(dict.fromkeys(found for found in _conditions(node, moving) if not _evident(found)))


def _within(parts: Any, moving: frozenset[Any]) -> list[Any]:
    return [found for part in parts for found in conditions(part, moving)]


def _conditions(node: Any, moving: frozenset[Any]) -> list[Any]:
    if isinstance(node, Str | BooleanAtom) or node.is_Symbol or node.is_Rational or node in (sp.pi, sp.E):
        return []
    if isinstance(node, Named):
        return list(conditions(node.body, moving))
    if isinstance(node, Unknown):
        return _within(node.args, moving) + _of_body(node, moving)
    if isinstance(node, sp.Implies):
        premise, conclusion = node.args
        return [*conditions(premise), *(implies([premise], found) for found in conditions(conclusion))]
    if isinstance(node, D):
        inner = (*conditions(node.body, moving | {node.variable}), *signs_of(node.variable))
        found = [*conditions(node.point, moving), *(substitute(found, {node.variable: node.point}) for found in inner)]
        # A random bracket has no derivative where an snr vanishes, which shows only once it is worked out.
        worked_out = _simplified(node) if any(map(owner, triggers(node))) else node
        return found + ([] if worked_out.has(D) else list(conditions(worked_out)))
    if moving & free(node) and (theory := owner(node)) and not is_random(node):
        with suppress(Unsupported):
            if (normal := theory.normalise(_simplified(node), ())) != node:  # which is what gets differentiated
                return [*conditions(node), *_of_normal_form(normal, moving)]
    if scope(node):
        return _of_binder(node, moving)
    if isinstance(node, _TRANSPARENT):
        return _within(node.args, moving) + _of_operation(node, moving)
    if owner(node):
        return _of_theory(node, moving)
    if isinstance(node, AppliedUndef):
        raise Unsupported(f"make {node.func} with function(...) or arbitrary(...)")
    raise Unsupported(
        f"{node} is not a real number" if node.is_Atom else f"there are no rules for {node.func.__name__}"
    )


def flat_conditions(statement: Any) -> list[Any]:
    """Those of its conditions that z3 can read, prepared."""
    return [_simplified(found) for found in conditions(statement) if is_flat(found)]


@lru_cache(maxsize=50_000)
def of_arguments(atom: Any) -> tuple[Any, ...]:
    """Where the arguments of an elementary function have no pole and no root of a negative number."""
    found = (c for part in atom.args for c in _of_arithmetic(part)) if isinstance(atom, ARITHMETIC) else ()
    return tuple(found)


def _of_arithmetic(term: Any) -> list[Any]:
    """The conditions of the arithmetic alone, whatever its leaves need."""
    if not isinstance(term, ARITHMETIC):
        return []
    own = [found for found in _of_operation(term, frozenset()) if not _evident(found)]
    return [found for part in term.args for found in _of_arithmetic(part)] + own


def _of_normal_form(term: Any, moving: frozenset[Any]) -> list[Any]:
    if isinstance(term, ARITHMETIC):
        return [found for part in term.args for found in _of_normal_form(part, moving)] + _of_operation(term, moving)
    if not owner(term):
        return list(conditions(term, moving))
    # The mean of a polynomial in brackets is smooth down to snr 0; the mean of anything else need not be.
    return _of_theory(term, moving) if term.has(*KINKED) or _has_moving_root(term, moving) else []


def _has_moving_root(term: Any, moving: frozenset[Any]) -> bool:
    return any(
        free(power.base) & moving and not (power.exp.is_Integer and power.exp > 0) for power in term.atoms(sp.Pow)
    )


def _of_theory(node: Any, moving: frozenset[Any]) -> list[Any]:
    if scope(node):
        return _of_binder(node, moving)
    found = list(theory.conditions(node)) if (theory := owner(node)) else []
    if average := average_of(node):
        inner = conditions(average.body, moving)
        found += [Always.surely(condition) if average.varies(condition) else condition for condition in inner]
    return found


def _of_body(node: Any, moving: frozenset[Any]) -> list[Any]:
    """A function is defined where its parameters' assumptions hold, and its body is."""
    source = node.general or node.origin
    pairs = list(zip(source.parameters, node.args, strict=False))
    if any(parameter.is_integer and not _simplified(value).is_integer for parameter, value in pairs):
        raise Unsupported(f"{node} needs a whole number")
    if source.body is None:
        return []
    if is_random(source.body):
        raise Unsupported(f"{node} would hide something random: make it with defined(...)")
    signs = [sign for parameter, value in pairs for sign in signs_of(parameter, value)]
    return signs + ([] if node.general else list(conditions(applied(node, node.parameters, node.body), moving)))


def _of_operation(node: Any, moving: frozenset[Any]) -> list[Any]:
    if not isinstance(node, ARITHMETIC) or node.is_Add or node.is_Mul:
        return []
    argument = node.args[0]
    moves = bool(moving & free(argument))
    if node.is_Pow:
        exponent = _simplified(node.exp)
        if moving & free(exponent) or (moves and not exponent.is_integer):
            return [relation(argument, ">", 0)]
        if exponent.is_negative:
            return [relation(argument, "!=" if exponent.is_integer else ">", 0)]
        no_pole = sp.Or(relation(argument, "!=", 0), relation(exponent, ">=", 0))
        return [no_pole] if exponent.is_integer else [relation(argument, ">=", 0), no_pole]
    if isinstance(node, sp.log):
        return [relation(argument, ">", 0)]
    if isinstance(node, sp.tan):
        return [relation(sp.cos(argument), "!=", 0)]
    if isinstance(node, sp.Abs | sp.sign) and moves:
        return [relation(argument, "!=", 0)]
    if isinstance(node, sp.Max | sp.Min):
        return [relation(a, "!=", b) for a, b in combinations(node.args, 2) if moving & (free(a) | free(b))]
    if isinstance(node, sp.factorial | sp.binomial):
        if not _simplified(node.args[-1]).is_integer:
            raise Unsupported(f"{node} needs a whole number")
        return [relation(node.args[-1], ">=", 0)]
    return []


def _of_binder(node: Any, moving: frozenset[Any]) -> list[Any]:
    body, variable, others, _ = opened(node)
    if isinstance(node, sp.Sum | sp.Integral) and (len(others) != 2 or any(end.is_infinite for end in others)):
        raise Unsupported(f"{node} needs two finite ends")
    inner = list(conditions(body, moving - {variable}))
    found = _within([other for other in others if not other.is_infinite], moving)
    if isinstance(node, sp.Lambda):
        return []
    if isinstance(node, AtInfinity):
        return [ForAll(condition, variable, 1) for condition in inner]
    low, high = others[:2]
    if isinstance(node, ForAll):
        return found + [node.func(condition, variable, low, high) for condition in inner]
    if isinstance(node, sp.Sum):
        if not (variable.is_integer and low.is_integer and high.is_integer):
            raise Unsupported(f"the index and the ends of {node} must be integers")
        found.append(relation(low, "<=", high + 1))
        if inner and not (high - low).is_nonnegative:
            # What is free of the index comes out of the sum, even of an empty one: Σ 1/k over k terms becomes 1.
            outside = _of_arithmetic(normaliser()(_simplified(body)))
            found += [condition for condition in outside if variable not in free(condition)]
    if isinstance(node, sp.Integral) and body.has(*KINKED):
        at_ends = (substitute(body, {variable: end}) for end in others if moving & free(end))
        found += _within(at_ends, moving)
    is_whole = isinstance(node, sp.Sum) or (isinstance(node, Monotone) and variable.is_integer)
    anywhere = sp.Dummy(variable.name, real=True, **({"integer": True} if is_whole else {}))
    if not can_stand_for(anywhere, variable):
        raise Unsupported(f"the variable of {node} has assumptions beyond its sign")
    ranges = [(low, high), (high, low)] if isinstance(node, sp.Integral) else [(low, high)]
    may_be_empty = (
        not isinstance(node, sp.Integral | Extremum) and not (high - low + (1 if is_whole else 0)).is_positive
    )
    # A positive variable leaves out the end at 0, as the logarithm needs.
    is_open = isinstance(node, Monotone | Curved) and variable.is_positive and low == 0
    for ends in ranges:
        found += [] if is_open else [ForAll(sign, anywhere, *ends) for sign in signs_of(variable, anywhere)]
        found += [ForAll(c, variable, *ends) if variable in free(c) or may_be_empty else c for c in inner]
    return found + (
        [relation(low, "<=", high)] if isinstance(node, Extremum) and low != -sp.oo and high != sp.oo else []
    )


def _evident(condition: Any) -> bool:
    """Whether it is true by its form alone."""
    if isinstance(condition, ForAll):
        return _evident(condition.body) or _out_of_range(condition)
    if isinstance(condition, sp.Implies):
        return _evident(condition.args[1])
    if isinstance(condition, sp.Or | sp.And):
        return (any if isinstance(condition, sp.Or) else all)(map(_evident, condition.args))
    if not condition.is_Relational:
        return condition == sp.true
    difference = _simplified(condition.lhs) - _simplified(condition.rhs)
    if isinstance(condition, sp.Ne):
        return bool(difference.is_nonzero)
    if isinstance(condition, sp.Ge | sp.Le):
        return is_nonnegative(difference if isinstance(condition, sp.Ge) else -difference)
    return isinstance(condition, sp.Gt) and bool(difference.is_positive)


def _out_of_range(condition: Any) -> bool:
    if (condition.low - condition.high).is_positive:
        return True
    is_sign = isinstance(condition.body, sp.Gt | sp.Ge) and condition.body.args == (condition.variable, 0)
    return is_sign and condition.low.is_finite and _evident(condition.body_at(condition.low))
