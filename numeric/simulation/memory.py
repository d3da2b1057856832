"""Large arrays, refused before they are made if they will not fit."""

import numpy as np
import psutil
from numpy.typing import DTypeLike, NDArray

from ..errors import InputError

USABLE_SHARE = 0.9


def require(count: int, dtype: DTypeLike, what: str) -> None:
    """Refuse `what` unless `count` numbers fit in the memory that is free now."""
    needed, free = count * np.dtype(dtype).itemsize, USABLE_SHARE * psutil.virtual_memory().available
    if needed > free:
        raise InputError(f"{what} needs {_gigabytes(needed)} of memory, and {_gigabytes(free)} is free")


def allocate(count: int, dtype: DTypeLike, what: str) -> NDArray:
    require(count, dtype, what)
    try:
        return np.empty(count, dtype)
    except MemoryError:
        needed = _gigabytes(count * np.dtype(dtype).itemsize)
        raise InputError(f"{what} needs {needed} of memory, which is more than this process may have") from None


def _gigabytes(size: float) -> str:
    return f"{size / 1e9:,.0f} GB" if 1e11 <= size < 1e15 else f"{size / 1e9:.3g} GB"
