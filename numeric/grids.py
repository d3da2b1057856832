"""Grids as they are typed on the command line."""

from fractions import Fraction

import numpy as np

from .errors import InputError
from .exact import exact

MAX_POINTS = 2_000_000
DEFAULT_COUNT = 101
GRID_SYNTAX = "a number, a list A,B,C, or a range LOW:HIGH[:COUNT][:log]"


def grid(text: str, name: str, most: int = MAX_POINTS) -> list[Fraction | float]:
    """The points of "2", "1,2,5", "0:10:101" or "1e-3:1e3:61:log", ends included. `exact` reads each as it prints."""
    if ":" not in text:
        return [exact(piece, name) for piece in text.split(",")]
    pieces = [piece.strip().lower() for piece in text.split(":")]
    spacing = pieces.pop() if pieces[-1] in {"log", "lin", "linear"} else "linear"
    if len(pieces) not in {2, 3}:
        raise InputError(f"{name} must be {GRID_SYNTAX}, not {text[:40]!r}")
    low, high = (float(exact(piece, name)) for piece in pieces[:2])
    count = exact(pieces[2], f"the count of {name}") if pieces[2:] else Fraction(DEFAULT_COUNT)
    if count.denominator != 1 or not 2 <= count <= most:
        raise InputError(f"{name} is LOW:HIGH:COUNT, and COUNT must be a whole number from 2 to {most:,}")
    if low >= high:
        raise InputError(f"{name} is LOW:HIGH:COUNT, and LOW must be below HIGH")
    if spacing == "log" and low <= 0:
        raise InputError(f"a logarithmic grid of {name} must start above 0")
    inner = (np.geomspace if spacing == "log" else np.linspace)(low, high, int(count))[1:-1]
    return [low, *(float(f"{point:.15g}") for point in inner.tolist()), high]  # 0.3, not 0.30000000000000004
