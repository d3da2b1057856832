from fractions import Fraction

import numpy as np
import pytest

from rankone.numeric import Model
from rankone.numeric.errors import InputError
from rankone.numeric.simulation import (
    CoupledInstance,
    Ring,
    coupled_amp,
    coupled_potential,
    coupled_state_evolution,
    coupled_threshold,
    sample_coupled,
)

SPARSE = Model("bernoulli:0.02")


def test_the_ring_is_the_papers():
    ring = Ring(8, 2)
    assert sorted(ring.seed) == [0, 1, 6, 7, 8]
    assert ring.matrix()[1] * 9 == pytest.approx([2, 3, 2, 1, 0, 0, 0, 0, 1])
    assert ring.average(np.arange(9.0) ** 2) == pytest.approx(ring.matrix() @ np.arange(9) ** 2)


@pytest.mark.parametrize(
    ("ring", "unmet"),
    [
        (Ring(8, 2), set()),  # its transform has exact zeros
        (Ring(8, 4, [Fraction(1, 9)] * 5), set()),
        (Ring(8, 1, ["0.25", "0.125"]), {"doubly_stochastic"}),
        (Ring(8, 2, [1, 0, 0]), {"fills_the_window", "smooth"}),
        (
            Ring(2, 1, [Fraction(1, 3) - Fraction(2, 10**40), Fraction(1, 3) + Fraction(1, 10**40)]),
            {"nonnegative_transform"},
        ),
    ],
)
def test_conditions_are_exact(ring, unmet):
    assert {name for name, holds in ring.conditions()._asdict().items() if not holds} == unmet


@pytest.mark.parametrize(("prior", "snr"), [("bernoulli:0.02", 900), ("community:1e-8", 1e-5), ("gaussian", 1e6)])
def test_each_step_is_the_recursion(prior, snr):
    model, ring = Model(prior), Ring(20, 2)
    history = coupled_state_evolution(model, ring, snr, steps=6)
    expected = model.prior.mmse(snr * (model.second_moment - history[:-1]).clip(0) @ ring.matrix())
    expected[:, ring.seed] = 0
    assert history[1:] == pytest.approx(expected, rel=1e-10, abs=1e-150)


def test_the_potential_is_the_plain_one_on_a_flat_profile_and_falls_along_the_recursion():
    ring = Ring(30, 2)
    assert coupled_potential(SPARSE, ring, np.full(31, 0.005), 900) == pytest.approx(SPARSE.potential(0.015, 900))
    values = [coupled_potential(SPARSE, ring, row, 900) for row in coupled_state_evolution(SPARSE, ring, 900, steps=30)]
    assert np.all(np.diff(values) < 0)


@pytest.mark.parametrize(("prior", "ring"), [("community:1e-8", Ring(60, 1)), ("bernoulli:0.02", Ring(40, 1))])
def test_the_threshold_parts_success_from_failure(prior, ring):
    model = Model(prior)
    threshold = coupled_threshold(model, ring)
    for factor, succeeds in (0.998, False), (1.002, True):
        best = model.solve(factor * threshold).fixed_points[-1].error
        worst = coupled_state_evolution(model, ring, factor * threshold, steps=5_000)[-1].max()
        assert (worst <= best * (1 + 1e-6)) == succeeds


def test_without_coupling_the_threshold_is_that_of_amp():
    assert coupled_threshold(SPARSE, Ring(10, 0)) == pytest.approx(1048.679297457515802)


def test_a_users_matrix_gives_the_same_run():
    ring, size = Ring(6, 1), 60
    drawn = sample_coupled("community:0.2", ring, size, 2)
    matrix = np.zeros((7, size, 7, size))
    for distance, block in np.ndindex(2, 7):
        matrix[block, :, (block + distance) % 7] = drawn.tiles[distance, block]
        matrix[(block + distance) % 7, :, block] = drawn.tiles[distance, block].T
    own = CoupledInstance.of(matrix.reshape(7 * size, -1) / 2**0.5, drawn.prior, ring, noise=0.5, known=drawn.known)
    run = coupled_amp(own, steps=10)
    assert run.errors is None and run.estimate == pytest.approx(coupled_amp(drawn, steps=10).estimate, abs=1e-3)


@pytest.mark.parametrize("arguments", [(7, 1), (8, 5), (8, -1), (8, 1, [1]), (8, 1, [2, -0.5]), (8.0, 1)])
def test_a_bad_ring_is_refused(arguments):
    with pytest.raises(InputError):
        Ring(*arguments)
