from decimal import Decimal
from fractions import Fraction

import flint
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from rankone.numeric import AccuracyError, prior
from rankone.numeric.certified import decimal_ball
from rankone.numeric.certified.balls import fraction, precision

KNOWN = [
    ("rademacher", "1", "0.3368308203468316120048048", "0.4495995092066728297116805"),
    ("rademacher", "200", "0.6931471805599453094172321", "3.276800991747328463336424e-45"),
    ("bernoulli:0.02", "1e-6", "9.799999903959971751430151e-9", "0.01959999961583983050857188"),
    ("gauss-bernoulli:0.1", "1000", "0.6282672652243508422019837", "0.0001329777777334494713651465"),
]


@pytest.fixture(autouse=True)
def wide_precision():
    with precision(1200):
        yield


@pytest.mark.parametrize(("text", "snr", "information", "mmse"), KNOWN)
def test_known_values_lie_in_narrow_balls(text, snr, information, mmse):
    channel = prior(text).channel(snr, digits=23, certify=True)
    for ball, value in [(channel.mutual_information, information), (channel.mmse, mmse)]:
        assert ball.contains(arb(value))
        assert ball.rad() < 1e-23 * ball.mid()


@pytest.mark.parametrize("snr", [10**25, 10**300])
def test_the_mmse_keeps_its_digits_at_a_huge_snr(snr):
    asymptote = (arb.pi() / 2 / snr).sqrt() * (-arb(snr) / 2).exp()
    assert prior("rademacher").mmse(snr, digits=20, certify=True).contains(asymptote)


@pytest.mark.parametrize("text", ["rademacher", "community:0.001", "mixture:-1~2=1,1=1"])
def test_information_and_overlap_keep_their_digits_at_a_tiny_snr(text):
    law, snr = prior(text), Fraction(1, 10**200)
    channel = law.channel(snr, digits=40, certify=True)
    assert channel.mutual_information.contains(arb("1e-200") * int(law.variance) / 2)
    assert channel.overlap.contains(arb("1e-200") * int(law.variance) ** 2)


def test_exact_zeros_stay_exact():
    assert prior("rademacher").overlap(0, certify=True).is_zero()
    assert prior("discrete:2=1").mmse(5, certify=True).is_zero()


def test_many_atoms_and_many_digits_agree_with_the_reference():
    many = prior("discrete:" + ",".join(f"{i}/7={1 + i % 3}" for i in range(30)))
    for law, snr, digits in [(many, 3000, 15), (prior("bernoulli:0.3"), 2, 120)]:
        assert law.mmse(snr, digits=digits, certify=True).contains(arb(law.mmse(snr, digits=digits + 2)))


def test_the_settings_of_the_caller_are_kept_and_do_not_matter():
    flint.ctx.prec, flint.ctx.cap = 11, 3
    ball = prior("rademacher").mmse(1, digits=23, certify=True)
    with pytest.raises(AccuracyError, match="discrete priors and Gaussian mixtures"):
        prior("uniform:0,1").mmse(1, certify=True)
    assert (flint.ctx.prec, flint.ctx.cap) == (11, 3)
    flint.ctx.prec = 200
    assert ball.contains(arb(KNOWN[0][3]))


@given(st.integers(-(2**90), 2**90), st.integers(1, 2**29), st.integers(-400, 400), st.integers(-100, 100))
def test_the_decimal_form_holds_the_ball_and_little_more(middle, radius, exponent, shift):
    ball = arb((middle, exponent), (radius, exponent + shift))
    middle, radius = (Fraction(Decimal(text)) for text in decimal_ball(ball).values())
    assert abs(middle - fraction(ball)) + fraction(ball.rad()) <= radius <= fraction(ball.rad()) * 13 / 10


def test_the_decimal_form_reaches_past_the_range_of_decimal():
    ball = (-arb(10**25)).exp() * arb(1, 1e-6)
    assert decimal_ball(ball)["mid"].endswith("e-4342944819032518276511290")
    with pytest.raises(AccuracyError):
        decimal_ball(arb("nan"))
