"""Figures 1 and 2: the thresholds of the i.i.d. limit."""

from ..claims import Claim
from ..language import Abs
from ..language.quantities import Spiked

gaussian_limit = Claim(
    "tensor/figure-1/iid-limit",
    "An i.i.d. Gaussian signal at order 3 has one transition, at an snr that rounds to 8.73.",
    Abs(Spiked("gaussian", order=3).threshold() - 8.73) < 0.005,
)

rademacher_limit = Claim(
    "tensor/figure-2/iid-limit",
    "An i.i.d. ±1 signal at order 3 has one transition, at an snr that rounds to 7.07.",
    Abs(Spiked("rademacher", order=3).threshold() - 7.07) < 0.005,
)
