"""Right solvers, and one with each fault that `rankone audit` can name. None of them uses rankone."""

import numpy as np
from scipy.integrate import quad

# The scalar channel of the prior `rademacher`.

Z = np.linspace(-40, 40, 4001)
WEIGHTS = np.exp(-(Z**2) / 2) / np.exp(-(Z**2) / 2).sum()


def mmse(snr):
    """Right: E sech²(snr + √snr·Z), shifted so that its small factor stands outside the integral."""
    u = np.exp(-np.abs(np.sqrt(snr) * Z))
    return np.exp(-snr / 2) * (WEIGHTS @ (2 * u / (1 + u**2)))


def information(snr):
    """Right."""
    return np.log(2) - WEIGHTS @ np.logaddexp(0, -2 * (snr + np.sqrt(snr) * Z))


def information_in_bits(snr):
    return information(snr) / np.log(2)


def information_without_the_half(snr):
    return 2 * information(snr)


def mmse_of_the_noise(noise):
    """Right with `--noise`, and wrong without."""
    return mmse(1 / noise)


def mmse_of_the_amplitude(amplitude):
    return mmse(amplitude**2)


def mmse_by_subtraction(snr):
    return 1 - WEIGHTS @ np.tanh(snr + np.sqrt(snr) * Z)


def mmse_by_quad(snr):
    def integrand(z):
        return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) * (1 - np.tanh(snr + np.sqrt(snr) * z) ** 2)

    return quad(integrand, -np.inf, np.inf)[0]


# The prior `gaussian` at order 2, whose transition at snr 1 is continuous.


def overlap(snr):
    """Right."""
    return max(0, (snr - 1) / snr)


def overlap_after_200_steps(snr):
    q = 0.5
    for _ in range(200):
        q = snr * q / (1 + snr * q)
    return q


# The prior `gaussian:0.2,1` at order 3, which has a hard phase.

MEAN = 0.2
RHO = 1 + MEAN**2


def _fixed_points(snr):
    """The roots of q = MEAN² + r/(1 + r), with r = snr·q²/2."""
    roots = np.roots([snr / 2, -RHO * snr / 2, 1, -(MEAN**2)])
    return np.sort(roots[roots.imag == 0].real)


def _potential(q, snr):
    return np.log1p(snr * q**2 / 2) / 2 + snr / 12 * (RHO**3 + 2 * q**3 - 3 * q**2 * RHO)


def tensor_mmse(snr):
    """Right."""
    return RHO**3 - min(_fixed_points(snr), key=lambda q: _potential(q, snr)) ** 3


def tensor_mmse_from_an_uninformed_start(snr):
    """Right for amp_mmse, and wrong for mmse."""
    return RHO**3 - _fixed_points(snr)[0] ** 3


def tensor_mmse_from_an_informed_start(snr):
    return RHO**3 - _fixed_points(snr)[-1] ** 3
