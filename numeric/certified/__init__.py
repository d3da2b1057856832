"""Results as Arb balls that are proved to hold the true values. docs/certificates.md gives the arguments."""

from .balls import decimal_ball
from .critical import critical_point
from .scalar import channel
from .solver import most_fixed_points, solve, thresholds

__all__ = ["channel", "critical_point", "decimal_ball", "most_fixed_points", "solve", "thresholds"]
