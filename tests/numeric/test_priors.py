import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from rankone.numeric import InputError, Mixture, prior

TEXTS = [
    "gaussian",
    "gaussian:1.5,2",
    "uniform:-1,3",
    "rademacher:0.7",
    "bernoulli:1e-9",
    "sparse-rademacher:1/3",
    "gauss-bernoulli:0.1",
    "community:0.05",
    "discrete:-1=0.25,1e20=0.5,1/3=0.25",
    "mixture:0=0.5,2~0.25=0.5",
]


@pytest.mark.parametrize("text", TEXTS)
def test_text_and_pickle_read_back(text):
    for law in prior(text), prior(text).affine(-3), prior(text).affine("1/7", 2):
        assert prior(str(law)) == law == eval(repr(law)) == pickle.loads(pickle.dumps(law))


@pytest.mark.parametrize(
    ("text", "second_moment", "variance", "symmetric"),
    [
        ("community:0.05", 1, 1, False),
        ("community:0.5", 1, 1, True),
        ("bernoulli:0.02", "1/50", "49/2500", False),
        ("gaussian:3,2", 11, 2, False),
        ("gauss-bernoulli:0.1", "1/10", "1/10", True),
        ("uniform:-1,1", "1/3", "1/3", True),
    ],
)
def test_moments_are_exact(text, second_moment, variance, symmetric):
    law = prior(text)
    assert (law.second_moment, law.variance, law.symmetric) == (Fraction(second_moment), Fraction(variance), symmetric)


def test_higher_moments():
    law = prior("gaussian:1/2,1/3")
    assert law.unscaled_moment(4, central=True) == Fraction(1, 3)
    assert law.unscaled_moment(3) == Fraction(1, 8) + Fraction(1, 2)


def test_every_way_to_write_a_prior(tmp_path):
    path = tmp_path / "prior.csv"
    path.write_text("Weight;Value\n3;0\n\n1;1\n")
    ways = [
        prior([0, 1], [0.75, 0.25]),
        prior(np.array([0, 0, 1, 0])),
        prior(np.array([[1, 1], [0, 3]])),
        prior({0: "3/4", 1: Fraction(1, 4), 2: 0}),
        prior(" Discrete: 1 = 25, 0 = 75"),
        prior(stats.bernoulli(0.25)),
        prior(path),
        prior(str(path)),
        Mixture([(0, 3), (1, 1)]),
    ]
    assert all(way.arrays()[1] == pytest.approx([0.75, 0.25]) and way.arrays()[0].tolist() == [0, 1] for way in ways)


def test_a_file_with_variances_is_read_anew(tmp_path):
    path = tmp_path / "prior.csv"
    for weight in "0.1", "0.2":
        path.write_text(f"value,weight,variance\n0,{1 - Fraction(weight)},\n0,{weight},1\n")
        assert prior(str(path)) == prior(f"gauss-bernoulli:{weight}")


def test_entropy_keeps_its_digits_beside_a_tiny_weight():
    assert prior("bernoulli:1e-20").entropy == pytest.approx(1e-20 * (1 + 20 * math.log(10)), rel=1e-15, abs=0)
    assert prior("gauss-bernoulli:0.1").entropy == prior("uniform:0,1").entropy == math.inf


@pytest.mark.parametrize("source", ["community:0.2", "mixture:0=1,2~3=2", "uniform:1,4", stats.gamma(3)])
def test_samples_follow_the_affine_law(source):
    law = prior(source).affine(-2, 1)
    assert (law.mean, float(law.variance)) == pytest.approx((1 - 2 * prior(source).mean, 4 * prior(source).variance))
    sample = law.sample(100_000, seed=1)
    assert sample.mean() == pytest.approx(law.mean, abs=5 * math.sqrt(law.variance / sample.size))
    assert sample.var() == pytest.approx(float(law.variance), rel=0.04)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("bernouli:0.1", "did you mean bernoulli"),
        ("bernoulli", "one probability"),
        ("bernoulli:0,1", "one probability"),
        ("bernoulli:1.5", "between 0 and 1"),
        ("bernoulli:nan", "finite"),
        ("community:0", "strictly"),
        ("gaussian:1", "a mean and a variance"),
        ("gaussian:0,-1", "negative"),
        ("uniform:1,1", "A < B"),
        ("discrete:1,2", "VALUE=WEIGHT"),
        ("discrete:1=-1,2=2", "weight at the value 1 is negative"),
        ("discrete:1=0", "positive weight"),
        ("discrete:1e60=1", "1e50"),
        ("discrete:0=1,1=1e-200", "1e-100"),
        ("missing.csv", "cannot read"),
        (range(2_001), "at most 2,000"),
        ({n: Fraction(1, 10**9 + n) for n in range(2_000)}, "common denominator"),
        (0.5, "not float"),
        (stats.cauchy(), "finite, positive variance"),
        (stats.beta, "frozen"),
        (stats.norm([0, 1]), "not arrays"),
        (stats.poisson(1), "at most 2,000 values"),
    ],
)
def test_a_bad_prior_is_named(source, cause):
    with pytest.raises(InputError, match=cause):
        prior(source)
