"""A user's own arrays: read, checked, and brought to the form that the algorithms take."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..arguments import Array
from ..errors import InputError
from .memory import allocate
from .symmetric import BorrowedMatrix, Observed, Symmetric, sorted_indices

TILE_ENTRIES = 2**16
ASYMMETRY = 1e-5
"""Mirrored entries may differ by this share of the largest entry near them, which allows for rounding."""


def numbers(source: Any, name: str) -> NDArray:
    """An array of real numbers, from anything like one or from a .npy file, which is mapped and not copied."""
    if isinstance(source, str | Path):
        try:
            source = np.lib.format.open_memmap(source, "r")
        except OSError as error:
            raise InputError(f"cannot read {source}: {error.strerror}") from None
        except ValueError:
            raise InputError(f"{source} is not a whole .npy file of numbers: write it with numpy.save") from None
    if sparse.issparse(source):
        dense = allocate(source.shape[0] * source.shape[1], source.dtype, f"{name} in full")
        source = source.tocsr().toarray(out=dense.reshape(source.shape))
    try:
        array = np.asarray(source)
    except ValueError:
        raise InputError(f"{name} must be a rectangular array of numbers") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def finite(source: Any, name: str, shape: tuple[int, ...]) -> Array:
    """A small array of a known shape, in float64. A vector may come as one row or one column."""
    array = numbers(source, name)
    if [length for length in array.shape if length != 1] != [length for length in shape if length != 1]:
        raise InputError(f"{name} must have the shape {shape}, not {array.shape}")
    _require_finite(array, name, (0,) * array.ndim)
    return array.reshape(shape).astype(float, copy=False)


def symmetric(source: Any, order: int | None = None) -> NDArray:
    """The array itself, once it is known to be finite, symmetric and of this order."""
    array = numbers(source, "the array")
    if array.ndim < 2 or len(set(array.shape)) != 1 or not array.size:
        raise InputError(f"the array must be square, with two or more axes, and has the shape {array.shape}")
    _require_order(array.ndim, order)
    # Swaps of neighbouring axes generate every permutation.
    for axis in range(array.ndim - 1):
        mirror = array.swapaxes(axis, axis + 1)
        for tile in _tiles(len(array), array.ndim, axis):
            _compare(array, mirror, tile, axis)
    return array


def observations(source: Any, order: int | None = None) -> Observed:
    """A checked array in a form that can be contracted. A matrix that BLAS can read is not copied."""
    if isinstance(source, Observed):
        _require_order(source.order, order)
        return source
    array = symmetric(source, order)
    array = array.T if array.flags.f_contiguous else array
    if array.ndim == 2 and array.flags.c_contiguous and array.dtype in (np.float32, np.float64):
        return BorrowedMatrix(array)
    result = Symmetric.empty(len(array), array.ndim)
    lower = sorted_indices(result.size, result.order - 1)[::-1]
    try:
        with np.errstate(over="raise", under="ignore"):
            for last, slab in enumerate(result.slabs()):
                slab[:] = array[last][*lower[:, : len(slab)]]
    except FloatingPointError:
        raise InputError("the array has entries above 1e38 in size: rescale it") from None
    return result


def require_noise_level(entries: NDArray, deviation: float, spike: float) -> None:
    """Refuse a sample of entries that is plainly not noise of this deviation, plus a signal `spike` times as large."""
    found = float(np.sqrt(np.mean(np.square(entries, dtype=float))))
    slack = 10 / np.sqrt(entries.size)
    if not 0.9 - slack <= found / deviation <= 1.1 + slack + 10 * spike:
        raise InputError(
            f"the entries have a root mean square of {found:.3g}, and the model's noise has {deviation:.3g}: "
            "give the snr for an array with noise of variance 1, or the noise for one with any other variance"
        )


def _require_order(found: int, wanted: int | None) -> None:
    if wanted not in (None, found):
        raise InputError(f"the array has {found} axes, and the model has order {wanted}")


def _tiles(size: int, order: int, axis: int) -> Iterator[tuple[slice, ...]]:
    """Cubes that fit in the cache, and cover one side of the diagonal of two neighbouring axes."""
    side = round(TILE_ENTRIES ** (1 / order))
    for corner in np.ndindex((-(-size // side),) * order):
        if corner[axis] <= corner[axis + 1]:
            yield tuple(slice(side * i, side * (i + 1)) for i in corner)


def _compare(array: NDArray, mirror: NDArray, tile: tuple[slice, ...], axis: int) -> None:
    here, there = array[tile], mirror[tile]
    if np.array_equal(here, there) and np.isfinite(here).all():
        return
    corner = tuple(part.start for part in tile)
    _require_finite(here, "the array", corner)
    _require_finite(there.swapaxes(axis, axis + 1), "the array", _swapped(corner, axis))
    gap = np.abs(here.astype(float) - there)
    if gap.max() > ASYMMETRY * np.abs(here.astype(float)).max():
        index = _index(gap, corner)
        other = _swapped(index, axis)
        raise InputError(
            f"the array is not symmetric: entry {index} is {array[index]:g}, and entry {other} is {array[other]:g}"
        )


def _require_finite(array: NDArray, name: str, corner: tuple[int, ...]) -> None:
    if (bad := ~np.isfinite(array)).any():
        raise InputError(f"{name} is not finite: entry {_index(bad, corner)} is {array[bad][0]}")


def _index(scores: NDArray, corner: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(np.add(np.unravel_index(scores.argmax(), scores.shape), corner).tolist())


def _swapped(index: tuple[int, ...], axis: int) -> tuple[int, ...]:
    return (*index[:axis], index[axis + 1], index[axis], *index[axis + 2 :])
