"""The float solvers beside a plain SciPy script: `quad`, fixed-point iteration and bisection.

Our times include the set-up of a new prior, unless the row says otherwise. The script is timed on a sample of the
points, and scaled. Errors are the worst relative ones, against the mpmath references on a sample.
"""

import math
import warnings
from copy import copy

import numpy as np
from harness import Row, command, timed
from scipy import integrate, stats

from rankone.numeric import Model, critical_point, prior

REPEATS = 10
MANY = 50
"""From so many components on, a reference solution takes too long for a benchmark."""


class Script:
    """What one would write for any mixture."""

    repeats = 1

    def __init__(self, law, order=2):
        self.values, self.weights, self.variances = law.arrays()
        self.rho, self.order = float(law.second_moment), order

    def average(self, function, r):
        """Over the output y, of a function of its density and of the posterior mean."""
        centres, squares = math.sqrt(r) * self.values, 1 + r * self.variances
        heights = self.weights / np.sqrt(2 * math.pi * squares)

        def integrand(y):
            odds = heights * np.exp(-((y - centres) ** 2) / (2 * squares))
            density = odds.sum() + 1e-300
            mean = odds @ ((self.values + math.sqrt(r) * self.variances * y) / squares) / density
            return density * function(density, mean)

        reach = 8 * np.sqrt(squares)
        return integrate.quad(integrand, (centres - reach).min(), (centres + reach).max())[0]

    def mmse(self, r):
        return self.rho - self.average(lambda density, mean: mean**2, r)

    def information(self, r):
        return self.average(lambda density, mean: -math.log(density), r) - math.log(2 * math.pi * math.e) / 2

    def iterate(self, snr, q):
        k, rho = self.order, self.rho
        for _ in range(1_000):
            r = snr * max(q, 0) ** (k - 1) / math.factorial(k - 1)
            q, before = rho - self.mmse(r), q
            if abs(q - before) < 1e-10 * rho:
                break
        polynomial = rho**k + (k - 1) * q**k - k * q ** (k - 1) * rho
        return self.information(r) + snr * polynomial / (2 * math.factorial(k)), q

    def overlap(self, snr):
        return min(self.iterate(snr, 1e-6 * self.rho), self.iterate(snr, self.rho))[1]

    def threshold(self, low, high):
        while high - low > 1e-9 * high:
            middle = (low + high) / 2
            low, high = (low, middle) if self.overlap(middle) > self.rho / 4 else (middle, high)
        return high


class BernoulliScript(Script):
    """With the integrals written out for one prior, in `math`, which is several times faster."""

    repeats = REPEATS

    def gaussian_average(self, function):
        return integrate.quad(lambda z: math.exp(-z * z / 2) * function(z), -10, 10)[0] / math.sqrt(2 * math.pi)

    def mmse(self, r):
        rho, root = self.rho, math.sqrt(r)
        return rho - rho * self.gaussian_average(lambda z: rho / (rho + (1 - rho) * math.exp(-r / 2 - root * z)))

    def information(self, r):
        rho, root = self.rho, math.sqrt(r)

        def surprise(z):
            ratio = math.exp(root * z - r / 2)
            return -(1 - rho) * math.log(1 - rho + rho * ratio) - rho * math.log(rho + (1 - rho) * ratio)

        return self.gaussian_average(surprise)


def new(text):
    """A prior without the tables that earlier calls have left with it."""
    return copy(prior(text))


def worst(values, expected):
    return max(float(abs(value / true - 1)) for value, true in zip(values, expected, strict=True) if true)


def scalar_values(name, make, script, top):
    snr = np.geomspace(1e-3, top, 100_000)
    step = 500 if script.values.size < 10 else 5_000
    seconds, ours = timed(lambda: make().mmse(snr), REPEATS)
    baseline, theirs = timed(lambda: [script.mmse(r) for r in snr[::step].tolist()], script.repeats)
    true = [make().mmse(r, digits=15) for r in snr[::10_000]]
    errors = worst(ours[::10_000], true), worst(theirs[:: 10_000 // step], true)
    return Row(f"100,000 mmse values, {name}", seconds, errors[0], baseline * step, errors[1], 500)


def curve(name, make, script, low, high):
    snr = np.linspace(low, high, 1_000)
    seconds, ours = timed(lambda: Model(make(), script.order).solve(snr).overlap, REPEATS)
    baseline, theirs = timed(lambda: [script.overlap(value) for value in snr[60::125].tolist()], script.repeats)
    errors = [None, None]
    if script.values.size < MANY:
        true = [Model(make(), script.order).solve(snr[935], digits=15).overlap]
        errors = worst([ours[935]], true), worst(theirs[-1:], true)
    return Row(f"1,000-point curve, {name}", seconds, errors[0], baseline * 125, errors[1], 300)


def thresholds(name, make, script, low, high):
    seconds, ours = timed(lambda: Model(make(), script.order).thresholds().information, REPEATS)
    baseline, theirs = timed(lambda: [script.threshold(low, high)], script.repeats)
    errors = [None, None]
    if script.values.size < MANY:
        true = Model(make(), script.order).thresholds(digits=15).information
        errors = worst(ours, true), worst(theirs, true)
    return Row(f"all thresholds, {name}", seconds, errors[0], baseline, errors[1], 50)


def single_calls(script):
    law, snr = prior("bernoulli:0.02"), np.geomspace(0.1, 100, 200).tolist()
    baseline = timed(lambda: [script.mmse(r) for r in snr])[0] / len(snr)
    yield Row(
        "one mmse value, prior in use", timed(lambda: [law.mmse(r) for r in snr])[0] / len(snr), None, baseline, None, 1
    )
    first = timed(lambda: [new("bernoulli:0.02").mmse(r) for r in snr])[0] / len(snr)
    yield Row("one mmse value, new prior", first, None, baseline, None, 1)


def rows():
    warnings.simplefilter("ignore", integrate.IntegrationWarning)
    random = np.random.default_rng(0)
    atoms = random.normal(size=200), random.random(200)
    wide = random.normal(size=12) * 5, random.random(12), np.geomspace(1e-3, 1e3, 12)

    def bernoulli():
        return new("bernoulli:0.02")

    script = BernoulliScript(bernoulli())
    yield scalar_values("bernoulli:0.02", bernoulli, script, 100)
    yield curve("bernoulli:0.02", bernoulli, script, 500, 2_000)
    yield thresholds("bernoulli:0.02", bernoulli, script, 500, 2_000)
    yield from single_calls(script)
    for name, make, order, low, high in [
        ("gauss-bernoulli:0.1", lambda: new("gauss-bernoulli:0.1"), 2, 50, 200),
        ("rademacher, order 10", lambda: new("rademacher"), 10, 2e6, 1e7),
        ("200 atoms, order 3", lambda: prior(*atoms), 3, 5, 20),
        ("12 Gaussians, variances 1e-3 to 1e3", lambda: prior(*wide), 3, 1e-7, 1e-5),
    ]:
        script = Script(make(), order)
        if order < 10:
            yield scalar_values(name.removesuffix(", order 3"), make, script, 100)
        yield curve(name, make, script, low, high)
        yield thresholds(name, make, script, low, high)
    yield Row("critical density of bernoulli", timed(lambda: critical_point("bernoulli"))[0])
    yield Row("all thresholds, scipy.stats.laplace, order 3", timed(lambda: Model(stats.laplace(), 3).thresholds())[0])
    yield Row(
        "`rankone solve`, start to end", timed(lambda: command("solve", "--prior", "bernoulli:0.02", "--snr", 900))[0]
    )
