"""Laws of generative priors, and the strategies for activations and α."""

import math
from collections.abc import Sequence

import numpy as np
from hypothesis.strategies import DrawFn, composite

from ...numeric import Activation, Model, activation
from ...numeric.activations import NAMED
from ...numeric.generative import output_information
from .errors import excess, mismatch, slope_mismatch
from .law import law
from .model import ACCURACY, KINDS, steps
from .strategies import choices, decimals, priors, snrs

FORMULAS = ("max(x, x/10)", "x + sin(x)", "min(1, max(-1, x))", "x*sigmoid(x)", "x^2 - 1", "x + sign(x - 1)")
BOUNDED = ("sign", "tanh", "erf", "deadzone:1", "min(1, max(-1, x))", "sin(x)")
"""Each has the sup norm 1."""
QUICK = ("linear",) * 5 + ("sign",)
"""Activations whose whole model is solved in a fraction of a second."""


@composite
def activations(draw: DrawFn, formulas: bool = True) -> Activation:
    """Every named activation and, if `formulas`, typed ones with kinks, jumps and turns."""
    name = draw(choices([*NAMED, *(FORMULAS if formulas else ())]))
    return activation(f"{name}:{draw(decimals(0.1, 1.5))}" if name == "deadzone" else name)


@composite
def alphas(draw: DrawFn, extreme: bool = True) -> float:
    """Mostly from 0.1 to 10; if `extreme`, also 0 and all decades from 1e-12 to 1e6."""
    kind = draw(choices(["usual", "usual", "usual", "wide", "wide", "zero"] if extreme else ["usual"]))
    return 0.0 if kind == "zero" else draw(decimals(0.1, 10) if kind == "usual" else decimals(1e-12, 1e6))


@composite
def generative_models(
    draw: DrawFn, names: Sequence[str] = QUICK, orders: Sequence[int] = (2, 2, 3, 3, 4), extreme: bool = True
) -> Model:
    """Models with one of these activations, or with any of `activations` if there are no `names`."""
    phi = draw(choices(names) if names else activations())
    return Model(draw(priors(extreme=False)), draw(choices(orders)), phi, draw(alphas(extreme)))


@composite
def model_snrs(draw: DrawFn, model: Model) -> float:
    """Around the snr (k − 1)!/(ρ^k·(1 + α)), at which the signal begins to show."""
    natural = math.factorial(model.order - 1) / model.second_moment**model.order / (1 + float(model.alpha or 0))
    return float(f"{natural * draw(decimals(0.1, 25)):.6g}")


shares = choices([0.5, 0, 0.1, 0.9, 0.999, 1e-6, 1 - 1e-9])
second_moments = decimals(0.3, 3)


@law(activations(), snrs(0, 300), shares, second_moments, steps, tolerance=ACCURACY, cases=12)
def output_information_is_concave(phi: Activation, snr: float, share: float, rho: float, step: float) -> float:
    """Lemma 2: I_φ is nondecreasing and concave in r.

    At r·(1 − step), r and r·(1 + step), with q = share·ρ, it rises, lies above its chord, and its slope falls.
    """
    found = output_information(phi, snr * np.array([1 - step, 1, 1 + step]), share * rho, rho)
    information, slope = found.information, found.snr_derivative
    return max(
        excess(information[:-1], information[1:]),
        excess((information[0] + information[2]) / 2, information[1]),
        excess(slope[1:], slope[:-1]),
    )


@law(choices(BOUNDED), snrs(0, 30), snrs(0, 30), shares, decimals(0.3, 10), tolerance=ACCURACY, cases=10)
def output_information_is_lipschitz(phi: str, first: float, second: float, share: float, rho: float) -> float:
    """Lemma 2: I_φ is ‖φ‖²/2-Lipschitz in r.

    The activations drawn have the sup norm 1.
    """
    information = output_information(phi, np.array([first, second]), share * rho, rho).information
    return excess(abs(information[1] - information[0]), abs(second - first) / 2, information.max())


@law(activations(), snrs(1e-6, 10), decimals(0.05, 0.8), second_moments, tolerance=ACCURACY, cases=3)
def derivatives_of_the_output_information(phi: Activation, snr: float, share: float, rho: float) -> float:
    """I_φ changes by the integrals of its two derivatives.

    That in r is half the mmse, which is (49), and that in q is minus half the Fisher information about √q·V.
    """
    q = share * rho
    return max(
        slope_mismatch(
            lambda r: output_information(phi, r, q, rho).information,
            lambda r: output_information(phi, r, q, rho).snr_derivative,
            [snr, 1.5 * snr],
        ),
        slope_mismatch(
            lambda at: output_information(phi, snr, at, rho).information,
            lambda at: output_information(phi, snr, at, rho).overlap_derivative,
            [q, 1.1 * q],
        ),
    )


@law(generative_models(), model_snrs, steps, tolerance=ACCURACY, cases=8)
def inf_sup_is_concave(model: Model, snr: float, step: float) -> float:
    """Lemma 2: the inf-sup over q_s and r_s is nondecreasing, concave and Lipschitz in r.

    It is the potential at q_x = ρ_x, where the polynomial vanishes. After division by α its slope is at most ρ_x/2,
    which is no more than the lemma's ‖φ‖²/2.
    """
    k, rho = model.order, model.second_moment
    values = model.potential(rho, snr * np.array([1 - step, 1, 1 + step]))
    return max(
        excess(values[:-1], values[1:]),
        excess((values[0] + values[2]) / 2, values[1]),
        excess(values[1] - values[0], step * snr * rho**k / (2 * math.factorial(k - 1)), values[1]),
    )


@law(generative_models(), model_snrs, steps, tolerance=ACCURACY, cases=8)
def generative_envelope(model: Model, snr: float, step: float) -> float:
    """The slope of the mutual information is mmse/(2·k!), for a generative prior too.

    It rises by the integral of that from snr to snr·(1 + step), across thresholds too, and is the least potential.
    """
    end = snr * (1 + step)
    jumps = [jump for jump in model.thresholds().information if snr < jump < end]
    solution = model.solve(snr)
    overlaps = np.append(model.second_moment * np.linspace(0, 1, 17), solution.overlap)
    return max(
        slope_mismatch(
            lambda at: model.solve(at).mutual_information,
            lambda at: model.solve(at).mmse / (2 * math.factorial(model.order)),
            [snr, *jumps, end],
        ),
        mismatch(model.potential(overlaps, snr).min(), solution.mutual_information),
    )


@law(generative_models(), model_snrs, tolerance=ACCURACY, cases=8)
def generative_fixed_points_are_stationary(model: Model, snr: float) -> float:
    """Every fixed point of a generative model solves the three stationarity equations of (3), and has its potential.

    The two channels are evaluated afresh at each point. Those with q_s within 1e-5 of ρ_s are left out, since a
    float q_s has lost the digits of the difference there.
    """
    prior, k, alpha, rho = model.prior, model.order, float(model.alpha or 0), model.second_moment
    rho_s, errors = float(prior.second_moment), [0.0]
    for point in model.solve(snr).fixed_points:
        q_x, q_s, r_s = point.overlap, point.latent_overlap, point.latent_snr
        if q_s < rho_s * (1 - 1e-5):
            output = output_information(model.activation, snr * q_x ** (k - 1) / math.factorial(k - 1), q_s, rho_s)
            latent = (prior.mutual_information(r_s) - r_s * (rho_s - q_s) / 2) / alpha if alpha else 0
            polynomial = snr * (rho**k + (k - 1) * q_x**k - k * q_x ** (k - 1) * rho) / (2 * math.factorial(k))
            errors += [
                mismatch([output.overlap, prior.overlap(r_s), -2 * alpha * output.overlap_derivative], [q_x, q_s, r_s]),
                mismatch(latent + output.information + polynomial, point.potential, point.potential + snr * rho**k),
            ]
    return max(errors)


@law(generative_models(extreme=False), model_snrs, tolerance=1e-8, cases=6)
def small_alpha_tends_to_the_limit(model: Model, snr: float) -> float:
    """As α → 0, the mutual information tends to (48).

    It is compared at α = 1e-12. It is also below the limit at every α, since α·I is concave in α and 0 at α = 0.
    """
    limit, near = (
        Model(model.prior, model.order, model.activation, alpha).solve(snr).mutual_information for alpha in (0, 1e-12)
    )
    return max(mismatch(near, limit), excess(model.solve(snr).mutual_information, limit))


@law(generative_models(["linear"]), model_snrs, tolerance=ACCURACY, cases=2)
def generative_solution_equals_the_reference(model: Model, snr: float) -> float:
    """The float64 fixed points of a generative model equal the mpmath ones."""

    def numbers(digits: int | None) -> list[float]:
        points = model.solve(snr, digits=digits).fixed_points
        values = (value for point in points for value in vars(point).values())
        return [-1.0 if value == math.inf else float(value) for value in values]  # exact recovery has r_s = ∞

    return mismatch(numbers(None), numbers(12))


@law(generative_models(["linear"]), tolerance=ACCURACY, cases=2)
def generative_thresholds_equal_the_reference(model: Model) -> float:
    """The float64 thresholds of a generative model equal the mpmath ones, as far as they are said to be complete."""
    both = model.thresholds(), model.thresholds(digits=12)
    end = both[0].complete_up_to or math.inf
    lists = (([float(snr) for snr in getattr(found, kind) if snr < end] for found in both) for kind in KINDS)
    return max(mismatch(*pair) for pair in lists)
