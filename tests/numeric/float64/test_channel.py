import math
from copy import copy

import numpy as np
import pytest
from scipy import integrate, stats

from rankone.numeric import AccuracyError, InputError, Model, prior

QUANTITIES = "mutual_information", "mmse", "overlap"


def close(expected, rel):
    return pytest.approx(expected, rel=rel, abs=1e-305)


@pytest.mark.parametrize(
    "text",
    [
        "rademacher",
        "bernoulli:1e-9",
        "sparse-rademacher:1e-9",
        "gauss-bernoulli:1e-9",
        "community:0.05",
        "rademacher:0.5000000001",
        "uniform:-1,3",
        "discrete:0=1,1=1,100=1e-3",
        "discrete:1e9=1,1000000001=2,1000000003=1e-9",
        "discrete:-1e-6=1,1e-6=1,1=1e-20",
        "discrete:0=80000000,750=3333333,750.003=6",
        "discrete:0=1,1=1,1.000000001=1",
        "mixture:0=1,0~1e-6=1,5~1e4=1e-3",
    ],
)
def test_float_equals_reference(text):
    law = prior(text)
    snr = np.array([0, 1e-14, 2e-6, 0.03, 0.7, 40, 700, 5_300, 1e8, 1e19])
    ours = law.channel(snr)
    for index, value in enumerate(snr):
        true = law.channel(value, digits=15)
        for name in QUANTITIES:
            assert getattr(ours, name)[index] == close(float(getattr(true, name)), 1e-12), (name, value)


def test_mmse_is_right_down_to_underflow():
    law = prior("rademacher")
    assert law.mmse(200) == close(3.276800991747328463e-45, 1e-13)
    assert law.mmse(1_390) == close(float(law.mmse(1_390, digits=15)), 1e-12)
    assert (law.mmse(1e300), law.overlap(1e300)) == (0, 1)
    assert law.mutual_information(1e300) == close(math.log(2), 1e-15)


@pytest.mark.parametrize("variance", [1e-100, 2, 1e100])
def test_gaussian_at_every_scale(variance):
    snr = np.geomspace(1e-200, 1e300, 11)
    channel = prior(f"gaussian:0,{variance}").channel(snr)
    assert channel.mmse == close(1 / (1 / variance + snr), 1e-12)
    assert channel.mutual_information == close(np.logaddexp(0, np.log(snr) + math.log(variance)) / 2, 1e-12)


def test_many_atoms():
    random = np.random.default_rng(3)
    law = prior(random.normal(size=200).round(6), random.integers(1, 100, 200))
    assert law.mmse(50) == close(float(law.mmse(50, digits=14)), 1e-12)


def test_a_value_does_not_depend_on_its_company():
    law, snr = prior("gauss-bernoulli:0.3"), np.geomspace(1e-5, 1e5, 20_000).reshape(100, 200)
    for name in QUANTITIES:
        many = getattr(copy(law), name)(snr)
        alone = getattr(copy(law), name)(snr[61, 7])
        assert (many.shape, type(alone)) == (snr.shape, float)
        assert many[61, 7] == close(alone, 1e-15)
    assert law.mmse([]).shape == (0,)


def test_one_atom_leaves_nothing_to_learn():
    channel = prior("discrete:3=1").channel([0, 1e300])
    assert [getattr(channel, name).tolist() for name in QUANTITIES] == [[0, 0], [0, 0], [9, 9]]


@pytest.mark.parametrize(
    ("frozen", "text"), [(stats.norm(1e6, 2), "gaussian:1e6,4"), (stats.uniform(-1, 2), "uniform:-1,1")]
)
def test_a_scipy_distribution_equals_its_named_twin(frozen, text):
    snr = np.array([0, 1e-12, 0.5, 300, 1e9, 1e30])
    ours, twin = prior(frozen).channel(snr), prior(text).channel(snr)
    for name in QUANTITIES:
        assert getattr(ours, name) == close(getattr(twin, name), 2e-10)


def fisher_mmse(law, snr):
    """From the density of y alone, by Brown's identity, with the signal drawn by its quantiles."""
    u = np.linspace(-3.2, 3.2, 1_500)
    tail = 1 / (1 + np.exp(np.pi * np.sinh(np.abs(u))))
    x, weights = np.where(u < 0, law.ppf(tail), law.isf(tail)), np.cosh(u) * tail * (1 - tail)
    weights /= weights.sum() * math.sqrt(2 * math.pi)

    def integrand(y):
        z = y - math.sqrt(snr) * x
        odds = weights * np.exp(-(z**2) / 2)
        return (odds @ z) ** 2 / (odds.sum() + 1e-300)

    return (1 - integrate.quad(integrand, -60, 60, points=[-5, 0, 5], epsabs=1e-13, epsrel=1e-13)[0]) / snr


@pytest.mark.parametrize(
    "frozen", [stats.beta(0.5, 0.5), stats.expon(), stats.gamma(0.5), stats.t(9), stats.lognorm(0.3)]
)
def test_poles_jumps_and_tails(frozen):
    assert prior(frozen).mmse(2.0) == close(fisher_mmse(frozen, 2.0), 1e-9)


def test_a_heavy_tail_rules_a_tiny_overlap():
    # At so small an snr, x is recovered exactly where it stands out of the noise, and not at all elsewhere.
    law, snr = stats.t(3), 3e-14
    visible = math.sqrt(-3 * math.log(snr) / snr)
    beyond = 2 * integrate.quad(lambda u: law.pdf(1 / u) / u**4, 0, 1 / visible)[0]
    heavy = prior(law)
    assert heavy.overlap(snr) == close(beyond, 0.1)
    for impossible in lambda: heavy.overlap(1e-30), Model(heavy).thresholds:
        with pytest.raises(AccuracyError, match="too heavy"):
            impossible()


def test_a_density_with_a_gap():
    law = prior(stats.rv_histogram(([1, 0, 3], [0, 0.3, 1, 1.7]), density=True))
    # With the noise far narrower than a bin, each of the four ends costs what one of a uniform prior does.
    per_end = (1 - 1e8 * prior("uniform:0,1").mmse(1e8)) / 2
    assert 1 - 1e8 * law.mmse(1e8) == close(per_end * (2 * 1 + 2 * 3) / 2.4, 1e-8)


def test_what_float64_cannot_do_is_refused():
    with pytest.raises(AccuracyError, match="too heavy"):
        prior(stats.t(2.1)).mmse(1.0)
    with pytest.raises(AccuracyError, match="too far apart"):
        prior({0: 1, 1: 1, "1." + "0" * 200 + "1": 1}).mmse(1.0)


@pytest.mark.parametrize("source", ["community:0.1", "mixture:0=2,1~2=1", "uniform:1,3", stats.expon()])
def test_the_denoiser_attains_the_mmse(source):
    law, snr = prior(source).affine(-1), 3.0
    signal = law.sample(20_000, seed=0)
    mean, variance = law.denoise(snr * signal + math.sqrt(snr) * np.random.default_rng(1).normal(size=signal.size), snr)
    for sample in (mean - signal) ** 2, variance:
        assert sample.mean() == pytest.approx(law.mmse(snr), abs=4 * sample.std() / math.sqrt(sample.size))
    (below, _, above), (_, slope, _) = law.denoise([-2.00001, -2, -1.99999], snr)
    assert (above - below) / 2e-5 == pytest.approx(slope, rel=1e-7)
    assert law.denoise(0.0, 0.0) == pytest.approx((law.mean, float(law.variance)), abs=1e-12)


def test_a_tiny_posterior_variance_keeps_its_digits():
    assert prior("rademacher").denoise(30.0, 1.0)[1] == close(math.cosh(30) ** -2, 1e-13)


@pytest.mark.parametrize("snr", [-1, math.nan, math.inf, [1, -1e-300], "much", [[1], [1, 2]], True, 1j])
def test_a_bad_snr_is_refused(snr):
    with pytest.raises(InputError, match="snr must"):
        prior("gaussian").mmse(snr)
