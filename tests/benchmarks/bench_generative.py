"""Generative priors beside a fixed-point script with nested `quad`.

As in the paper, the script iterates from an informed and an uninformed start, here until the overlap moves by less
than 1e-8. It is spared the potentials that would choose between the two. With `sign` it is run at two snr and scaled
to the curve. With `tanh` one step takes minutes, so its inner integrals are timed at one V, and scaled by the 21 nodes
that `quad` uses at the least and by the steps that the iteration takes. Our times include all set-up. Errors are the
worst relative ones of the overlap, against the mpmath reference or, for the script, our value.
"""

import math
from copy import copy

import numpy as np
from harness import Row, command, timed
from scipy.integrate import quad

from rankone.numeric import Model, output_information, prior
from rankone.numeric.generative import problem, solver

TOLERANCE = 1e-8
STARTS = 0.01, 0.9
LEAST_NODES = 21


def normal(z):
    return math.exp(-z * z / 2) / math.sqrt(2 * math.pi)


def sign_posterior(y, centre, spread, gain):
    """The density of y, and that times the posterior means of φ and of U."""
    above = math.erfc(-centre / spread / math.sqrt(2)) / 2
    plus, minus = normal(y - gain), normal(y + gain)
    up, down = above * plus, (1 - above) * minus
    return up + down, up - down, normal(centre / spread) * (plus - minus)


def tanh_posterior(y, centre, spread, gain):
    def mean(of):
        return quad(lambda u: of(u) * normal(u) * normal(y - gain * math.tanh(centre + spread * u)), -8, 8)[0]

    return mean(lambda u: 1), mean(lambda u: math.tanh(centre + spread * u)), mean(lambda u: u)


def given_v(posterior, which, v, r, q):
    def integrand(y):
        means = posterior(y, math.sqrt(q) * v, math.sqrt(1 - q), math.sqrt(r))
        return means[which] ** 2 / (means[0] + 1e-300)

    return quad(integrand, -math.sqrt(r) - 8, math.sqrt(r) + 8)[0]


def iterate(step, snr, start):
    """At order 3 and α = 1, with a Gaussian latent: the overlap, and how many steps it took."""
    q_x = q_s = start
    for count in range(1, 1_000):
        before, (q_x, latent_snr) = q_x, step(snr * q_x**2 / 2, q_s)
        q_s = latent_snr / (1 + latent_snr)
        if abs(q_x - before) < TOLERANCE:
            return q_x, count
    raise RuntimeError("the iteration does not settle")


def sign_step(r, q):
    overlap, latent = (quad(lambda v, j=j: normal(v) * given_v(sign_posterior, j, v, r, q), -8, 8)[0] for j in (1, 2))
    return overlap, latent / (1 - q)


def quick_tanh_step(r, q):
    output = output_information("tanh", r, q)
    return output.overlap, -2 * output.overlap_derivative


def fresh(latent, order, activation, alpha):
    for cache in solver.signal, solver._branches, problem.channel_of:
        cache.cache_clear()
    return Model(copy(prior(latent)), order, activation, alpha)


def error(model, snr):
    return abs(model.solve(snr).overlap / float(model.solve(snr, digits=13).overlap) - 1)


def sign_curve():
    snrs, model = np.linspace(0.1, 15, 200), Model("gaussian", 3, "sign", 1)
    seconds, _ = timed(lambda: fresh("gaussian", 3, "sign", 1).solve(snrs))
    sample = [3.0, 9.0]
    script, found = timed(lambda: [iterate(sign_step, snr, start)[0] for snr in sample for start in STARTS], repeats=1)
    missed = abs(found[-1] / model.solve(sample[-1]).overlap - 1)
    return Row("200-point curve, sign", seconds, error(model, 9), script * snrs.size / len(sample), missed, 1_000)


def tanh_curve():
    snrs, model = np.linspace(1, 200, 200), Model("gaussian", 3, "tanh", 1)
    seconds, _ = timed(lambda: fresh("gaussian", 3, "tanh", 1).solve(snrs), repeats=1)
    steps = sum(iterate(quick_tanh_step, snr, start)[1] for snr in (40, 130) for start in (0.01, 0.35)) / 2
    inner, _ = timed(lambda: [given_v(tanh_posterior, which, 0.5, 5, 0.5) for which in (1, 2)], repeats=1)
    return Row(
        "200-point curve, tanh", seconds, error(model, 130), inner * LEAST_NODES * steps * snrs.size, None, 1_000
    )


def grid(latent):
    snrs, alphas = np.linspace(0.06, 12, 200), np.linspace(0.05, 10, 200).tolist()

    def solve():
        law = fresh(latent, 3, "linear", 1).prior
        return [Model(law, 3, "linear", alpha).solve(snrs).mmse for alpha in alphas]

    seconds, _ = timed(solve, repeats=1)
    return Row(f"200 × 200 grid in (snr, α), linear, {latent} latent", seconds, error(Model(latent, 3, "linear", 2), 7))


def rows():
    yield sign_curve()
    yield tanh_curve()
    yield grid("gaussian")
    yield grid("rademacher")
    for name, model, snrs in (
        ("typed x*sigmoid(x)", ("gaussian", 2, "x*sigmoid(x)", 2), np.linspace(0.1, 20, 200)),
        ("relu, sparse-rademacher:0.2 latent", ("sparse-rademacher:0.2", 2, "relu", 2), np.linspace(1, 500, 200)),
        ("sign, rademacher latent", ("rademacher", 3, "sign", 1.3), np.linspace(0.1, 15, 200)),
    ):
        yield Row(f"200-point curve, {name}", timed(lambda m=model, s=snrs: fresh(*m).solve(s), repeats=1)[0])
    for activation in "linear", "sign", "tanh":
        arguments = "thresholds", "--prior", "gaussian", "--order", 3, "--activation", activation, "--alpha", 1
        yield Row(f"`rankone thresholds`, {activation}", timed(lambda a=arguments: command(*a), repeats=1)[0])
