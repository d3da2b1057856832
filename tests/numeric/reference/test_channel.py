from fractions import Fraction

import flint
import gmpy2
import mpmath
import pytest
from mpmath import mp, mpf
from scipy import stats

from rankone.numeric import InputError, Model, prior


def close(value, expected, digits):
    return abs(value - expected) <= abs(expected) * mpf(10) ** -digits


@pytest.mark.parametrize(
    ("text", "snr", "information", "mmse"),
    [
        ("rademacher", "1", "0.3368308203468316120048048", "0.4495995092066728297116805"),
        ("rademacher", "200", "0.6931471805599453094172321", "3.276800991747328463336424e-45"),
        ("bernoulli:0.02", "1e-6", "9.799999903959971751430151e-9", "0.01959999961583983050857188"),
        ("gauss-bernoulli:0.1", "1000", "0.6282672652243508422019837", "0.0001329777777334494713651465"),
    ],
)
def test_values_of_a_separate_program(text, snr, information, mmse):
    channel = prior(text).channel(snr, digits=25)
    assert close(channel.mutual_information, mpf(information), 24)
    assert close(channel.mmse, mpf(mmse), 24)


@pytest.mark.parametrize(
    ("text", "snr"),
    [
        ("bernoulli:1e-9", 30),
        ("community:0.05", "1e-20"),
        ("community:0.05", "1e-60"),
        ("discrete:0=1,1=0.01,100=5e-8", "1e8"),
        ("discrete:1e9=1,1000000001=2", 3),
        ("gauss-bernoulli:1e-9", "1e8"),
        ("mixture:0~1=1,0~1.0001=1,5=1", 3),
        ("mixture:-3~1e-6=1,0~100=1e-5,1=2", 500),
    ],
)
def test_lies_in_the_certified_ball(text, snr):
    channel, balls = prior(text).channel(snr, digits=30), prior(text).channel(snr, digits=35, certify=True)
    for name, ball in vars(balls).items():
        assert close(getattr(channel, name), mpf(tuple(map(int, ball.mid().man_exp()))), 32), name


def test_an_mmse_far_below_any_float_follows_its_asymptotic_series():
    # The terms are the moments of the hyperbolic secant, which are Euler numbers.
    r = mpf(10) ** 8
    terms = [mpmath.eulernum(2 * n) * (mp.pi**2 / (8 * r)) ** n / mp.factorial(n) for n in range(7)]
    assert close(prior("rademacher").mmse("1e8", digits=40), mp.sqrt(mp.pi / (2 * r)) * mp.exp(-r / 2) * sum(terms), 40)


def test_uniform_against_plain_quadrature():
    def density(y):
        return (mp.ncdf(2 - y) - mp.ncdf(-2 - y)) / 4

    with mp.workdps(25):
        cuts = [0, 2, 5, 8, 13]
        information = -2 * mp.quad(lambda y: density(y) * mp.log(density(y)), cuts) - mp.log(2 * mp.pi * mp.e) / 2
        fisher = 2 * mp.quad(lambda y: ((mp.npdf(y + 2) - mp.npdf(y - 2)) / 4) ** 2 / density(y), cuts)
    channel = prior("uniform:3,5").channel(4, digits=22)
    assert close(channel.mutual_information, information, 21)
    assert close(channel.mmse, (1 - fisher) / 4, 21)
    assert close(channel.overlap, 16 + mpf(1) / 3 - channel.mmse, 22)


def test_a_faint_overlap_keeps_its_own_digits():
    r, variance = mpf("1e-9"), mpf(1) / 3
    assert close(prior("uniform:-1,1").overlap("1e-9", digits=20), r * variance**2 / (1 + r * variance), 18)


def test_many_digits_extend_fewer():
    with mp.workdps(320):
        many = prior("rademacher").mmse(Fraction(7, 3), digits=300)
        assert close(many, mpf(tuple(map(int, prior("rademacher").mmse("7/3", 300, True).mid().man_exp()))), 300)


def test_the_callers_precision_is_neither_used_nor_changed():
    with mp.workprec(10), gmpy2.context(precision=12), flint.ctx.workprec(14):
        mmse = prior("rademacher").mmse(1, digits=25)
        Model("gaussian", 2, "sign", 0).solve(2, digits=12)
        assert (mp.prec, gmpy2.get_context().precision, flint.ctx.prec) == (10, 12, 14)
    assert type(mmse) is mpf
    assert close(mmse, mpf("0.4495995092066728297116805"), 24)


def test_a_scipy_law_is_refused():
    with pytest.raises(InputError, match="float64 only"):
        prior(stats.laplace()).mmse(1, digits=20)
