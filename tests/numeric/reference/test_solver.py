from fractions import Fraction

import pytest
from mpmath import mp, mpf

from rankone.numeric import AccuracyError, InputError, Model, critical_point, prior
from rankone.numeric.reference.precision import mp as private
from rankone.numeric.reference.precision import settled


def close(values, expected, digits):
    pairs = zip(values, map(mpf, expected), strict=True)
    return all(abs(value - wanted) <= abs(wanted) * mpf(10) ** -digits for value, wanted in pairs)


def test_thresholds_of_a_separate_program():
    found = Model("bernoulli:0.02").thresholds(digits=25)
    expected = "808.9524911295461656177184", "1048.679297457515802384299", "776.3874698746408822097681", 2500
    assert close(found.information + found.amp + found.spinodal + found.spectral, expected, 24)


def test_a_hundred_digits_of_the_gaussian_tensor():
    r = mp.findroot(lambda r: mp.log1p(r) - r * (3 + r) / (3 * (1 + r)), 2)
    found = Model("gaussian", 3).thresholds(digits=100)
    assert close(found.information + found.spinodal, [2 * (1 + r) ** 2 / r, 8], 100)
    assert found.amp == found.spectral == []


def test_solution_in_the_hard_phase():
    solution = Model("rademacher", 3).solve(8, digits=25)
    expected = "0.6182993419235998213846626", "0.8855145301686139107772300", "0.3056361933017080575438309"
    assert close([solution.mutual_information, solution.overlap, solution.mmse], expected, 24)
    assert (solution.phase, solution.amp_overlap) == ("hard", 0)
    assert [point.stable for point in solution.fixed_points] == [True, False, True]


def test_on_a_fold_and_a_hair_to_each_side():
    model, hair = Model("gaussian", 3), Fraction(1, 10**60)
    assert len(model.solve(8 - hair, digits=20).fixed_points) == 1
    _, double = model.solve(8, digits=20).fixed_points
    assert close([double.overlap], [0.5], 20) and not double.stable
    _, lower, upper = model.solve(8 + hair, digits=40).fixed_points
    root = mp.sqrt(1 - 8 / (8 + mpf(10) ** -60))
    assert close([lower.overlap, upper.overlap], [(1 - root) / 2, (1 + root) / 2], 40)


def test_a_hair_above_an_onset():
    solution = Model("rademacher").solve(1 + Fraction(1, 10**30), digits=20)
    assert close([solution.overlap], ["1e-30"], 20)
    assert (solution.phase, solution.up_to_sign) == ("easy", True)


@pytest.mark.parametrize(("text", "phase"), [("rademacher", "impossible"), ("community:0.05", "easy")])
def test_on_an_onset_amp_moves_only_if_it_jumps(text, phase):
    assert Model(text).solve(1, digits=15).phase == phase


def test_the_phase_is_right_closer_to_a_tie_than_the_digits_asked():
    model = Model("gaussian", 3)
    tie = Fraction(mp.nstr(model.thresholds(digits=70).information[0], 70))
    phases = [model.solve(tie + side * Fraction(1, 10**60), digits=5).phase for side in (-1, 1)]
    assert phases == ["impossible", "hard"]


def test_a_narrow_hard_phase_is_found_and_no_false_one():
    found = Model("bernoulli:0.0413915").thresholds(digits=20)
    assert found.spinodal[0] < found.information[0] < found.amp[0] < found.spinodal[0] * (1 + 2e-9)
    assert Model("bernoulli:0.0413917").thresholds(digits=20).information == []


def test_faint_folds_beside_an_onset():
    law = prior({-8: "0.0026", 0: 1, 2: "0.6", 100: "2.6e-8", 345: "2.5e-12"})
    found = Model(law.affine(shift=-law.unscaled_moment(1))).thresholds(digits=10)
    certified = [0.859639706675104, 0.873235315032199, 0.889956599827260]
    assert list(map(float, found.spinodal)) == pytest.approx(certified, rel=1e-10)


def test_a_fold_hidden_next_to_the_onset():
    assert len(Model("community:0.21132").thresholds(digits=15).spinodal) == 1
    assert Model("community:0.21133").thresholds(digits=15).spinodal == []


def test_two_transitions():
    model = Model("discrete:0=0.98999995,1=0.01,100=5e-8")
    found, rough = model.thresholds(digits=12), model.thresholds()
    assert len(found.information) == 2
    assert close(found.information + found.amp + found.spinodal, rough.information + rough.amp + rough.spinodal, 9)


def test_a_transition_that_is_a_tiny_part_of_the_potential():
    # The rare atom is found long after the other two, and changes only the twelfth digit of the potential.
    model = Model("discrete:0=1,100=1,100.001=1e-14", 6)
    found, rough = model.thresholds(digits=12), model.thresholds()
    assert close(found.information, rough.information, 9)


def test_a_tiny_mmse():
    solution = Model("rademacher", 2).solve("1e6", digits=25)
    assert close([solution.vector_mmse], [Model("rademacher").prior.mmse("1e6", digits=25)], 25)
    assert close([solution.mmse], [2 * solution.vector_mmse], 25)


def test_no_snr_and_no_doubt():
    blind = Model("bernoulli:0.3").solve(0, digits=20)
    assert close([blind.overlap], ["0.09"], 20) and (blind.mutual_information, blind.phase) == (0, "impossible")
    certain = Model("discrete:2=1").solve(3, digits=20)
    assert (certain.overlap, certain.mmse, certain.phase) == (4, 0, "easy")


def test_critical_points_with_closed_forms():
    community = critical_point("community", digits=25)
    assert close([community.parameter, community.snr, community.overlap], [0.5 - mp.sqrt(3) / 6, 1, 0], 25)
    biased = critical_point("rademacher", 3, "linear", 0, digits=60)
    assert close([biased.parameter, biased.snr, biased.overlap], [mpf(2) / 3, 6.75, mpf(1) / 3], 60)


def test_a_range_without_a_critical_point_is_refused():
    with pytest.raises(InputError, match="same number of jumps"):
        critical_point("bernoulli", between=("0.2", "0.3"), digits=20)


def test_too_many_digits_are_refused(refused):
    assert "100 digits" in refused("thresholds", "--prior", "rademacher", "--digits", 101)


def test_rounds_add_what_conditioning_takes():
    assert close([settled(lambda bits: 1 + private.ldexp(1, 90 - bits), 30)], [1], 31)


def test_rounds_that_never_agree_give_no_number():
    with pytest.raises(AccuracyError, match="did not settle"):
        settled(lambda bits: 1 + 1 / private.mpf(bits), 30)
