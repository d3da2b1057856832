import math
import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from rankone.numeric import Activation, InputError, Model, activation
from rankone.numeric.activations import PiecewiseLinear
from rankone.numeric.activations.functions import FUNCTIONS

X = np.array([-2.5, -0.3, 0.2, 1.7])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("linear", X),
        (" Sign ", np.sign(X)),
        ("relu", np.maximum(X, 0)),
        ("abs", np.abs(X)),
        ("tanh", np.tanh(X)),
        ("erf", [math.erf(x) for x in X]),
        ("deadzone:0.25", [-1, -1, 0, 1]),
        ("deadzone:0", np.sign(X)),
        ("2x² − |x|/pi", 2 * X**2 - np.abs(X) / math.pi),
        ("x^3", X**3),
        ("2", 2 + 0 * X),
    ],
)
def test_values(text, expected):
    made = activation(text)
    assert made(X) == pytest.approx(expected, rel=1e-15)
    assert pickle.loads(pickle.dumps(made)) == made
    function, _ = made.precise(mpmath.mp)
    assert [float(function(mpmath.mpf(x))) for x in X] == pytest.approx(expected, rel=1e-15)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_is_the_same_in_both_arithmetics(name):
    function = FUNCTIONS[name]
    arguments = (0.7, 0.2) if function.variadic else (0.7,)
    precise = function.precise(mpmath.mp, *map(mpmath.mpf, arguments))
    assert function.array(*map(np.float64, arguments)) == pytest.approx(float(precise), rel=1e-14)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x*sigmoid(x)", []),
        ("max(x, x/10)", ["0"]),
        ("min(1, max(-1/3, x))", ["-1/3", "1"]),
        ("sign(abs(x - 1) - 1e-6)", ["0.999999", "1", "1.000001"]),
        ("sqrt((x - 2)^2)", ["2"]),
        ("sin(x)/x", ["0"]),
    ],
)
def test_a_formula_finds_its_breakpoints(text, expected):
    assert activation(text).breakpoints == tuple(map(Fraction, expected))


def test_an_irrational_breakpoint_has_all_the_digits_asked_for():
    context = mpmath.mp.clone()
    context.dps = 50
    _, points = activation("abs(x^2 - 2)").precise(context)
    assert abs(points[1] - context.sqrt(2)) < 1e-48


def test_a_function_of_one_number_is_taken_over_arrays():
    assert activation(lambda x: math.exp(x) if x < 0 else 1.0)(X) == pytest.approx(np.exp(np.minimum(X, 0)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "not finite on the reals") for text in ("1/x", "1/(x-pi)^2", "log(abs(x))", "log(x+100)", "tan(x)")),
        *((text, "no finite second moment") for text in ("exp(x^2)", "exp(x^2/4)", "exp(x^4/1e6)")),
        ("0*x", "no signal"),
        ("sign(sin(x))", "at most 64"),
        ("+".join(["x"] * 500), "at most 400"),
        ("rleu", "rleu is none of these"),
        ("deadzone", "deadzone:WIDTH"),
        ("deadzone:-1", "negative"),
        ("max(x)", "two or more"),
        ("x > 0", "cannot hold"),
        ("__import__('os')", "cannot read"),
    ],
)
def test_bad_activations_are_refused(refused, text, cause):
    assert cause in refused("solve", "--prior", "gaussian", "--activation", text, "--alpha", 1, "--snr", 1)


def test_the_second_moment_depends_on_the_latent():
    assert Model("gaussian:0,0.1", 2, "exp(x^2)", 1).second_moment == pytest.approx(0.6**-0.5, rel=1e-13)


@pytest.mark.parametrize(
    "function", [lambda x: np.tanh(x) + (x > 0.3), lambda x: np.abs(x - 0.3), lambda x: 1 / (x - 0.3)]
)
def test_what_is_not_stated_is_refused(function):
    with pytest.raises(InputError, match=r"unstated jump or kink, at 0\.3|not finite"):
        Model("gaussian", 2, Activation(function), 1).solve(1)


def test_pieces_must_match_their_breakpoints():
    with pytest.raises(InputError, match="need 2 lines"):
        PiecewiseLinear([0], [(0, 1)])
    with pytest.raises(InputError, match="ascend"):
        PiecewiseLinear([1, 0], [(0, 1)] * 3)


def test_a_break_at_zero_need_not_be_stated():
    broken = np.sign, np.abs, lambda x: np.maximum(x, 0), lambda x: x + (x > 0)
    assert {activation(function).breakpoints for function in broken} == {(0,)}
    assert {activation(function).breakpoints for function in (np.tanh, np.cos, np.exp, lambda x: x + 5)} == {()}
    assert Model("gaussian", 3, np.sign, 1).thresholds().information == pytest.approx([5.7085107912], rel=1e-10)


@pytest.mark.parametrize("function", [lambda x: "one", lambda x: np.ones(3)])
def test_a_function_must_give_numbers(function):
    with pytest.raises(InputError, match="one number for each x"):
        activation(function)
