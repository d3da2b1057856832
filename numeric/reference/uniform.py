"""The scalar channel of a uniform prior.

With a = √snr·(high − low)/2, the density of Y at a distance z beyond the nearer end is D(z)/2a, where
D(z) = Φ(−z) − Φ(−z − 2a). Away from the ends D is 0 or 1, and every integrand below vanishes.
"""

import math
from typing import Any

import flint

from ..priors import Uniform
from .precision import Number, fraction, mp, mpfr, number, size
from .quadrature import Panel, from_arb, integrate
from .scalar import ScalarChannel


class UniformChannel(ScalarChannel):
    def __init__(self, prior: Uniform) -> None:
        super().__init__(prior)
        self.spread = self.detail = (prior.high - prior.low) ** 2

    def integrals(self, snr: Number, bits: int) -> tuple[Number, Number, Number]:
        faint = size(1 / (snr * number(self.variance)))
        bits += faint + 6
        with mp.workprec(mp.prec + faint), mpfr.context(precision=bits + faint + 24):
            half = mp.sqrt(snr * number(self.spread)) / 2
            entropy, fisher, bend = (number(total) / half for total in _edge(mpfr.mpfr(fraction(half)), bits))
            information = mp.log(2 * half / mp.sqrt(2 * mp.pi * mp.e)) + entropy
            return information, (1 - fisher) / snr, (1 - 2 * fisher + bend) / snr**2


def _edge(half: Any, bits: int) -> list[Any]:
    """The integrals of −D log D, D′²/D and D·(log D)″² over one half of the line."""
    root_two, root_two_pi = mpfr.sqrt(2), mpfr.sqrt(2 * mpfr.const_pi())
    reach = math.sqrt(2 * (bits + 32) * math.log(2))

    def tail(z: Any) -> Any:
        """By flint, since the erfc of MPFR is many times slower."""
        mantissa, exponent = map(int, (z / root_two).as_mantissa_exp())
        with flint.ctx.workprec(mpfr.get_context().precision + 32):
            return from_arb(flint.arb((mantissa, exponent)).erfc()) / 2

    def integrand(z: Any) -> tuple[Any, Any, Any]:
        far = z + 2 * half
        near_bell = mpfr.exp(-z * z / 2) / root_two_pi
        far_bell, far_tail = (mpfr.exp(-far * far / 2) / root_two_pi, tail(far)) if far < 2 * reach else (0, 0)
        mass = tail(z) - far_tail
        score = (far_bell - near_bell) / mass
        bend = (z * near_bell - far * far_bell) / mass - score * score
        return -mass * mpfr.log(mass), mass * score * score, mass * bend * bend

    low = -min(half, mpfr.mpfr(reach))
    count = math.ceil((reach - low) / 3)
    radius = (reach - low) / (2 * count)
    return integrate([Panel(integrand, low + (2 * index + 1) * radius, radius) for index in range(count)], bits)
