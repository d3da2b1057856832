import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankone.numeric import Mixture, Model, Uniform, prior
from rankone.numeric.priors.named import NAMED
from rankone.verify.laws import discrete_priors, priors, snrs, snrs_near
from rankone.verify.laws.search import search


def drawn(strategy, count):
    values = []
    search(strategy, values.append, count, seed=0)
    return values


def test_priors_cover_every_kind_and_the_extremes():
    sample = drawn(priors(), 200)
    mixtures = [one for one in sample if isinstance(one, Mixture)]
    assert {str(one).partition(":")[0] for one in sample} == {*NAMED, "gaussian", "uniform", "discrete", "mixture"}
    assert min(component.weight for one in mixtures for component in one.components) < 1e-8
    assert any(one.centred and not one.symmetric for one in mixtures if one.name is None)
    assert all(prior(str(one)) == one for one in sample), "a counterexample can be typed back"


def test_priors_can_be_restricted():
    assert not any(isinstance(one, Uniform) for one in drawn(priors(uniform=False), 40))
    assert all(one.discrete for one in drawn(discrete_priors(), 30))


def test_snrs_cover_the_decades_and_the_ends():
    sample = drawn(snrs(), 200)
    assert {0, 1e8} <= set(sample)
    assert all(any(10.0**power <= snr < 10.0 ** (power + 2) for snr in sample) for power in range(-12, 8, 2))


@pytest.mark.parametrize(("low", "high"), [(0, 1e-20), (808.95, 808.96), (3, 3), (1e-300, 1e300)])
@given(data=st.data())
def test_snrs_stay_in_range(low, high, data):
    assert low <= data.draw(snrs(low, high)) <= high


def test_snrs_near_a_model_reach_its_hard_phase_and_its_edges():
    model = Model("bernoulli:0.02")
    (information,), (amp,) = model.thresholds().information, model.thresholds().amp
    sample = drawn(snrs_near(model), 100)
    assert any(1.01 * information < snr < 0.99 * amp for snr in sample)
    assert any(0 < abs(snr / amp - 1) < 1e-7 for snr in sample)
