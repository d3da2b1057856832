"""The spectral estimate, and what random matrix theory predicts for it."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from ..arguments import Array, whole_number
from ..errors import AccuracyError, InputError
from ..exact import Real
from ..model import Model
from . import arrays
from .instances import Instance, as_model, simulated_snr
from .signals import moments
from .symmetric import BorrowedMatrix, Observed, entry_count, sorted_indices

RESIDUAL = 1e-5
COLUMNS_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class SpectralEstimate:
    eigenvalue: float
    """The largest of Y/√n. For a tensor, the largest singular value of its unfolding, over √n."""
    vector: Array = field(repr=False)
    """Of length 1, and of either sign."""
    squared_cosine: float | None = None
    """Of the angle to the signal, if that is known."""


class SpectralPrediction(NamedTuple):
    eigenvalue: float
    squared_cosine: float


def spectral(source: Instance | Any) -> SpectralEstimate:
    """The leading eigenvector of an instance or of any symmetric array, by Lanczos iteration.

    A tensor is unfolded into a matrix with a row for each first index and a column for each sorted remainder. The
    eigenvalue of an instance is that of Y with noise of variance 1.
    """
    known = isinstance(source, Instance)
    observed = source.observed if known else arrays.observations(source)
    if observed.order == 2:
        value, vector = _leading(observed)
    else:
        value, vector = _leading(BorrowedMatrix(_gram(observed)))
        value = math.sqrt(value)
    value /= math.sqrt(observed.size) * (source.deviation if known else 1)
    if not known or source.signal is None:
        return SpectralEstimate(value, vector)
    length = np.linalg.norm(source.signal) or 1
    return SpectralEstimate(value, vector, float(vector @ source.signal / length) ** 2)


def spectral_prediction(
    model: Model | Any, snr: Real | None = None, *, noise: Real | None = None, size: int | None = None
) -> SpectralPrediction:
    """For a matrix, an eigenvalue leaves the bulk at Δ = ρ², and the squared cosine is then 1 − Δ/ρ².

    A tensor needs an snr that grows like n^(k/2 − 1), so its prediction takes the `size`.
    """
    model = as_model(model)
    strength = simulated_snr(model, snr, noise) * moments(model).second ** model.order
    if model.order == 2:
        strength = max(strength, 1)
        return SpectralPrediction(math.sqrt(strength) + 1 / math.sqrt(strength), 1 - 1 / strength)
    size = whole_number(size, "the size of a tensor", 1, 10**9)
    aspect = entry_count(size, model.order - 1) / size
    spike = max(strength / math.factorial(model.order - 1), math.sqrt(aspect))
    squared_cosine = max(spike - aspect / spike, 0) / (spike + 1)
    return SpectralPrediction(math.sqrt((spike + 1) * (spike + aspect) / spike), squared_cosine)


def _leading(matrix: Observed) -> tuple[float, Array]:
    if matrix.size < 2:
        raise InputError("a spectral estimate needs a size of at least 2")
    operator = LinearOperator(dtype=float, shape=(matrix.size,) * 2, matvec=matrix.contract)  # pyright: ignore[reportCallIssue]
    start = np.random.default_rng(0).standard_normal(matrix.size)
    try:
        values, vectors = eigsh(operator, 1, which="LA", v0=start, tol=RESIDUAL)  # pyright: ignore[reportArgumentType]
    except ArpackError:
        raise AccuracyError("Lanczos iteration found no leading eigenvector") from None
    return float(values[0]), vectors[:, 0]


def _gram(tensor: Observed) -> Array:
    """MMᵀ for the unfolding M, which is never held whole."""
    rows, columns = np.arange(tensor.size)[:, None], sorted_indices(tensor.size, tensor.order - 1)
    gram = np.zeros((tensor.size, tensor.size))
    for start in range(0, columns.shape[1], COLUMNS_AT_ONCE):
        block = tensor.at(*columns[:, start : start + COLUMNS_AT_ONCE], rows).astype(float)
        gram += block @ block.T
    return gram
