"""Certified values beside a hand-split mpmath script, which proves nothing."""

import mpmath
from harness import Row, command, timed

from rankone.numeric import Model, critical_point, prior
from rankone.numeric.certified import origin, pieces

DIGITS = 30


def plain_mmse(text, snr):
    """Of a discrete prior, split at the atoms and halfway between them."""
    atoms = [[mpmath.mpf(x.numerator) / x.denominator for x in row[:2]] for row in prior(text).components]
    root = mpmath.sqrt(snr)

    def integrand(y):
        masses = [weight * mpmath.exp(-((y - root * value) ** 2) / 2) for value, weight in atoms]
        mean = sum(mass * value for mass, (value, _) in zip(masses, atoms, strict=True)) / sum(masses)
        return sum(mass * (value - mean) ** 2 for mass, (value, _) in zip(masses, atoms, strict=True))

    cuts = mpmath.linspace(root * atoms[0][0], root * atoms[-1][0], 2 * len(atoms) - 1)
    return mpmath.quad(integrand, [-mpmath.inf, *cuts, mpmath.inf]) / mpmath.sqrt(2 * mpmath.pi)


def radius(ball):
    return float(ball.rad() / abs(ball.mid()))


def from_scratch(function):
    """What is known of a curve is kept between calls, and must not be here."""

    def run():
        for cached in (pieces.survey_of, pieces._fold, origin.expansion):
            cached.cache_clear()
        return function()

    return timed(run, repeats=1)


def rows():
    for text, snr in [("rademacher", 1), ("bernoulli:0.02", 20), ("discrete:-1=1,0.5=3,2=2,3.5=1", 5)]:
        seconds, ball = timed(lambda text=text, snr=snr: prior(text).mmse(snr, digits=DIGITS, certify=True))
        with mpmath.workdps(DIGITS):
            baseline, value = timed(lambda text=text, snr=snr: plain_mmse(text, snr))
        with mpmath.workdps(2 * DIGITS):
            error = float(abs(value / mpmath.mpf(ball.mid()) - 1))
        yield Row(f"certified mmse, {DIGITS} digits, {text}", seconds, radius(ball), baseline, error, 5)

    many = prior("discrete:" + ",".join(f"{i}/100={1 + i % 7}" for i in range(200)))
    for name, law, snr, digits in [("200 atoms", many, 1000, DIGITS), ("rademacher", prior("rademacher"), 1, 1000)]:
        seconds, ball = timed(lambda law=law, snr=snr, digits=digits: law.mmse(snr, digits=digits, certify=True), 1)
        yield Row(f"certified mmse, {digits} digits, {name}", seconds, radius(ball))

    for arguments in [
        ("bernoulli:0.02",),
        ("rademacher", 3),
        ("rademacher", 10),
        ("gauss-bernoulli:0.1",),
        ("bernoulli:1e-6",),
        ("sparse-rademacher:0.05", 2, "linear", 2),
    ]:
        model = Model(*arguments)
        seconds, found = from_scratch(lambda model=model: model.thresholds(digits=DIGITS, certify=True))
        yield Row(f"all certified thresholds, {DIGITS} digits, {model!r}", seconds, radius(found.information[0]))

    seconds, solution = from_scratch(lambda: Model("bernoulli:0.02").solve(900, digits=DIGITS, certify=True))
    yield Row(f"certified solution, {DIGITS} digits, bernoulli:0.02", seconds, radius(solution.mmse))
    seconds, point = from_scratch(lambda: critical_point("bernoulli", digits=DIGITS, certify=True))
    yield Row(f"certified critical density, {DIGITS} digits", seconds, radius(point.parameter))
    seconds, _ = timed(lambda: command("thresholds", "--prior", "community:0.05", "--digits", DIGITS, "--certify"), 1)
    yield Row(f"rankone thresholds --digits {DIGITS} --certify, community:0.05", seconds)
