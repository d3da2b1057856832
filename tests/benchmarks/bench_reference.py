"""`digits=50` beside a script that splits its integrals by hand for `mpmath.quad` and solves with `findroot`.

The script knows its prior, and its root searches start from three correct digits. Errors are against Arb's balls.
"""

from harness import Row, command, timed
from mpmath import mp, mpf

from rankone.numeric import Model, prior

DIGITS = 50
SCRIPT_DIGITS = DIGITS + 1


def script_channel(rho, r, with_information=True):
    """The mmse and the information of bernoulli:rho, cut at both peaks and at the decision boundary."""
    a = mp.sqrt(r)
    cuts = [-mp.inf, *sorted([0, a, a / 2 + mp.log((1 - rho) / rho) / a]), mp.inf]

    def parts(y):
        return (1 - rho) * mp.exp(-y * y / 2), rho * mp.exp(-((y - a) ** 2) / 2)

    def variance(y):
        zero, one = parts(y)
        return zero * one / (zero + one)

    def surprise(y):
        density = sum(parts(y))
        return -density * mp.log(density)

    norm = mp.sqrt(2 * mp.pi)
    return mp.quad(variance, cuts) / norm, with_information and mp.quad(surprise, cuts) / norm - 0.5


def script_overlap(rho, snr, start):
    return mp.findroot(lambda q: rho - script_channel(rho, snr * q, False)[0] - q, (start, start * 1.001))


def script_threshold(rho, starts):
    """Two fixed points, by their scalar snrs, with one snr and one potential."""

    def point(r):
        mmse, information = script_channel(rho, r)
        snr = r / (rho - mmse)
        return snr, information + snr * mmse**2 / 4

    r, _ = mp.findroot(lambda r, s: [a - b for a, b in zip(point(r), point(s), strict=True)], starts)
    return point(r)[0]


def error(value, ball):
    with mp.workdps(2 * DIGITS):
        return float(abs(value / mpf(tuple(map(int, ball.mid().man_exp()))) - 1))


def row(job, ours, script, ball, repeats=3):
    seconds, value = timed(ours, repeats)
    with mp.workdps(SCRIPT_DIGITS):
        script_seconds, script_value = timed(script, repeats)
    return Row(job, seconds, error(value, ball), script_seconds, error(script_value, ball), target=2)


def rows():
    for rho, snr in ("0.02", 10), ("0.37", "0.7"), ("0.3", 150):
        law = prior(f"bernoulli:{rho}")
        yield row(
            f"channel of {law} at snr {snr}, 50 digits",
            lambda law=law, snr=snr: law.channel(snr, digits=DIGITS).mmse,
            lambda rho=rho, snr=snr: script_channel(mpf(rho), mpf(snr))[0],
            law.mmse(snr, DIGITS + 10, certify=True),
        )
    model = Model("bernoulli:0.02")
    yield row(
        "solve, 50 digits (the script: the overlap alone)",
        lambda: model.solve(1250, digits=DIGITS).overlap,
        lambda: script_overlap(mpf("0.02"), 1250, mpf("0.0187")),
        model.solve(1250, digits=DIGITS + 10, certify=True).overlap,
        repeats=2,
    )
    yield row(
        "all thresholds, 50 digits (the script: the information threshold)",
        lambda: model.thresholds(digits=DIGITS).information[0],
        lambda: script_threshold(mpf("0.02"), (mpf("0.531"), mpf("10.2"))),
        model.thresholds(digits=DIGITS + 10, certify=True).information[0],
        repeats=1,
    )
    many = prior([index**1.5 / 1000 for index in range(200)])
    for job, function in {
        "channel, 1,000 digits": lambda: prior("rademacher").channel(1, digits=1000),
        "channel of 200 atoms, 30 digits": lambda: many.channel(5, digits=30),
        "thresholds, 100 digits": lambda: model.thresholds(digits=100),
        "thresholds with sign, 20 digits": lambda: Model("gaussian", 3, "sign", 1).thresholds(digits=20),
        "solve with tanh, 20 digits": lambda: Model("gaussian", 3, "tanh", 1).solve(124, digits=20),
        "`rankone thresholds --digits 50`": lambda: command("thresholds", "--prior", "bernoulli:0.02", "--digits", 50),
    }.items():
        yield Row(job, timed(function, 1)[0])
