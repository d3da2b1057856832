"""Derivatives in one entry of a random array: the chain rule through a layer, and through the observations."""

from functools import lru_cache
from typing import Any

import sympy as sp

from ....derivations.language.binders import fresh, substitute
from ....derivations.language.brackets import Bracket, Expectation, LogPartition, Named, rebuilt
from ....derivations.language.layers import Layer, Partial, SameSite
from ....derivations.language.variables import Noise, Sample, Signal, Variable
from .dependence import dependence
from .errors import NotDifferentiable


def without_partials(expression: Any) -> Any:
    """The expression with every `Partial` in it worked out."""
    if not expression.has(Partial):
        return expression
    if isinstance(expression, Partial):
        return _derivative(without_partials(expression.body), expression.entry, expression.layer)
    return rebuilt(expression, [without_partials(part) for part in expression.args])


@lru_cache(maxsize=5_000)
def _derivative(term: Any, entry: Variable, layer: Layer) -> Any:
    def of(part: Any) -> Any:
        return _derivative(part, entry, layer)

    if not dependence(term).random:
        return sp.S.Zero
    match term:
        case Variable():
            return _of_entry(term, entry, layer)
        case Named():
            return of(term.body)
        case LogPartition():
            return -term.model.gibbs(_force(term.model, entry, layer))
        case Bracket():
            gibbs, force = term.model.gibbs, _force(term.model, entry, layer)
            return gibbs(of(term.body) - term.body * force) + term * gibbs(force)
        case Expectation() if _is_independent_of_the_rest(term.fixed, layer):
            return Expectation(of(term.body), *term.fixed) if entry.array in term.fixed else sp.S.Zero
        case sp.Sum() if not dependence(sp.Tuple(*term.limits)).random:
            names = {index: fresh(index) for index in term.variables if entry.has(index)}
            if not any(sp.Tuple(*limit[1:]).has(*names) for limit in term.limits):
                limits = [(names.get(index, index), *ends) for index, *ends in term.limits]
                return sp.Sum(of(substitute(term.function, names)), *limits)
        case sp.Add():
            return sp.Add(*map(of, term.args))
        case sp.Mul():
            parts = term.args
            return sp.Add(*(sp.Mul(*parts[:k], of(part), *parts[k + 1 :]) for k, part in enumerate(parts)))
        case sp.Pow() if term.exp.is_Integer and term.exp > 0:
            return term.exp * term.base ** (term.exp - 1) * of(term.base)
    raise NotDifferentiable(f"no rule gives the derivative of {term} in {entry}")


def _is_independent_of_the_rest(fixed: tuple[Any, ...], layer: Layer) -> bool:
    """Whether the law of what is averaged over stays as it is when the fixed arrays move."""
    inputs = {layer.weights, layer.latent}
    allowed = inputs | set(layer.outputs) if inputs <= set(fixed) else inputs
    return all(array in allowed or isinstance(array, Noise) for array in fixed)


def _force(model: Any, entry: Variable, layer: Layer) -> Any:
    """The derivative of the Hamiltonian."""
    if not isinstance(entry, Noise):
        return _derivative(model.hamiltonian, entry, layer)
    sites = entry.indices
    mine = (c for c in model.channels if (c.noise.array, c.order) == (entry.array, len(sites)))
    return -sp.Add(*(sp.sqrt(channel.snr(*sites)) * channel.feature(*sites) for channel in mine))


def _of_entry(variable: Variable, entry: Variable, layer: Layer) -> Any:
    is_sample = isinstance(variable, Sample)
    array = (variable.signal if is_sample else variable).array
    if isinstance(array, Noise) or isinstance(entry, Noise) or array in (layer.weights, layer.latent):
        if is_sample or array != entry.array or len(variable.indices) != len(entry.indices):
            return sp.S.Zero
        if not (variable.symmetric and len(entry.indices) > 1):
            return sp.Mul(*map(sp.KroneckerDelta, variable.indices, entry.indices))
    elif isinstance(array, Signal) and array in layer.outputs[:-1] and len(variable.indices) == 1:
        site, slope = variable.indices[0], layer.outputs[layer.outputs.index(array) + 1]
        if entry.array == layer.latent:
            rate = slope[site] * layer.weights[site, *entry.indices] / sp.sqrt(layer.size)
            return sp.S.Zero if is_sample else rate
        row, column = entry.indices
        slope, latent = (signal.sample if is_sample else signal for signal in (slope, layer.latent))
        return SameSite(site, row) * slope[row] * latent[column] / sp.sqrt(layer.size)
    raise NotDifferentiable(f"no rule gives the derivative of {variable} in {entry}")
