import math

import numpy as np
import pytest
from scipy.special import erf

from rankone.numeric import InputError, activation, output_information, prior
from rankone.numeric.generative.output import OutputChannel
from rankone.numeric.generative.shape import Shape
from rankone.numeric.generative.shared import shared_integrals


def close(expected, rel=1e-11):
    return pytest.approx(expected, rel=rel, abs=0)


def on_a_grid(function, r, q):
    """The definitions, by the trapezoid rule on one dense grid."""
    z, y = np.arange(-9, 9, 0.1), np.arange(-25, 25, 0.1)
    weights = 0.1 * np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    information = overlap = fisher = 0
    for v, weight in zip(z[::2], 2 * weights[::2], strict=True):
        phi = function(math.sqrt(q) * v + math.sqrt(1 - q) * z)
        joint = weights * np.exp(-((y[:, None] - math.sqrt(r) * phi) ** 2) / 2) / math.sqrt(2 * math.pi)
        density = joint.sum(1) + 1e-300
        information += weight * (-0.1 * density @ np.log(density) - math.log(2 * math.pi * math.e) / 2)
        overlap += weight * 0.1 * ((joint @ phi) ** 2 / density).sum()
        fisher += weight * 0.1 * ((joint @ z) ** 2 / density).sum() / (1 - q)
    return information, overlap, -fisher / 2


@pytest.mark.parametrize(
    ("text", "function"), [("tanh", np.tanh), ("erf", erf), ("sin(x + 1) + x/2", lambda x: np.sin(x + 1) + x / 2)]
)
def test_against_the_definitions(text, function):
    found = output_information(text, 4, 0.4)
    assert (found.information, found.overlap, found.overlap_derivative) == close(on_a_grid(function, 4, 0.4))


@pytest.mark.parametrize("text", ["linear", "sign", "deadzone:1.5", "relu", "abs", "x + sign(x - 1)"])
def test_closed_forms_equal_the_general_path(text):
    shape = Shape(activation(text), 1.7)
    steps = not shape.lines[1].any()
    snrs = [1e-9, 0.3, 4] if steps else [1e-9, 4, 1e5]
    r, v = np.array([(r, v) for r in snrs for v in (1, 0.4, 1e-3, 1e-30)]).T
    closed, general = (np.array(OutputChannel(shape, closed_form)(r, 1 - v, v)) for closed_form in (True, False))
    assert closed == close(general, 1e-10)


@pytest.mark.parametrize("text", ["exp(x)", "x^3 - 3*x", "sqrt(abs(x))", "tanh(x) + step(x - 1)"])
def test_shared_nodes_equal_the_rows_apart(text):
    channel = OutputChannel(Shape(activation(text), 1))
    for r, v in (0.03, 0.97), (200, 0.01):
        apart = channel._over_v(*np.array([[r], [1 - v], [v]]))[:, 0]
        assert shared_integrals(channel.shape, r, 1 - v, v, 1e-11) == close(apart, 1e-12)


@pytest.mark.parametrize(
    ("text", "law"), [("sign", "rademacher"), ("deadzone:5", f"sparse-rademacher:{math.erfc(5 / 2**0.5)}")]
)
def test_steps_without_side_information_are_a_discrete_prior(text, law):
    snrs = np.array([1e-12, 1e-3, 0.5, 3, 30, 400, 1000])
    found, expected = output_information(text, snrs, 0), prior(law).channel(snrs)
    assert found.information == close(expected.mutual_information)
    assert 2 * found.snr_derivative == close(expected.mmse)
    assert found.overlap == close(expected.overlap)


@pytest.mark.parametrize("snr", [1e-10, 1e-7, 1e-6])
def test_a_faint_signal_with_a_heavy_tail(snr):
    r, skew_squared = snr * math.e * (math.e - 1), (math.e + 2) ** 2 * (math.e - 1)
    series = r / 2 - r**2 / 4 + r**3 * (2 - skew_squared) / 12
    assert output_information("exp(x)", snr, 1e-15).information == close(series, 1e-10)


def test_the_ends_of_the_range():
    silent = output_information("sign", 0, 0.5)
    assert (silent.information, silent.overlap_derivative) == (0, 0)
    assert silent.overlap == close(2 / math.pi * math.asin(0.5))
    assert output_information("sign", 2, 1).overlap_derivative == -math.inf
    known = output_information("sin(x)", 2, 1)
    assert (known.information, known.snr_derivative) == (0, 0)
    assert known.overlap_derivative == close(-(1 + math.exp(-2)) / 2)  # −r·E φ′²/2


def test_a_strong_signal_at_a_kink_is_all_counted():
    # |T| has the entropy of a Gaussian less ln 2; the kink adds a term of order 1/√r.
    excess = output_information("abs", 1e10, 0).information - (math.log(1e10) / 2 - math.log(2))
    assert excess == close((output_information("abs", 1e8, 0).information - math.log(1e8) / 2 + math.log(2)) / 10, 1e-3)


@pytest.mark.parametrize("arguments", [(-1, 0), (1, 2), (1, 0, 0), ([1, 2], [0, 0, 0]), (math.nan, 0)])
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        output_information("sign", *arguments)
