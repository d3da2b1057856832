"""What a researcher types or writes without having read the manual."""

import pytest
import sympy as sp

from rankone.derivations import Cited, Claim, Erratum
from rankone.derivations.language import Concave, Limit, Sum, Sup, equal, exp, log, n, oo
from rankone.numeric.errors import InputError
from rankone.verify.outcome import Verdict
from rankone.verify.provers import check, deciding
from rankone.verify.provers.typed import read_all

t = sp.Symbol("t", real=True)
r = sp.Symbol("r", positive=True)
k = sp.Symbol("k", integer=True)


def decide(line):
    return deciding._decide(read_all(line.split(";")), 10)


def claim(statement, *given, **options):
    return Claim("test/claim", "A claim.", statement, given, **options)


@pytest.mark.parametrize(
    "line",
    [
        "E(Y^2) = r E(X^2) + 1",
        "E((X - gibbs(x))^2) <= E(X^2) - E(X)^2",
        "E(X^2) >= 1; E(X) = 1",
        "E(gibbs(exp(x))) >= exp(E(X))",
        "E(Z tanh(Y)) = E(1 - tanh(Y)^2)",
        "ln(e) = 1",
        "diff(log(cosh(x)), x, 2) = sech(x)^2",
        "tanh(atanh(x)) = x",
        "sin(x) + sin(y) = 2 sin((x + y)/2) cos((x - y)/2)",
        "atan(x) + atan(1/x) = pi/2; x > 0",
        "-p log(p) - (1 - p) log(1 - p) <= log(2); 0 < p < 1",
        "(1 + x)^n >= 1 + n x; x >= 0; n >= 1",
        "log(x^2) = 2 log(|x|)",
        "4^x = (2^x)^2",
        "diff(max(x, 0), x) = 1; x > 0",
        "k >= 1; k > 1/2; integer(k)",
        "x > 0; exp(x) = 2",
        "(w + x + y + z)^200 >= 0",
    ],
)
def test_proves(line):
    outcome = decide(line)
    assert outcome.verdict in (Verdict.PROVED, Verdict.CERTIFIED), outcome.method


@pytest.mark.parametrize(
    "line",
    [
        "sqrt(x^2 y) + y >= 0",
        "atan(x) + atan(1/x) = pi/2",
        "sin(x/2)^2 = (1 + cos(x))/2",
        "k <= -2; -3k > 1; integer(k)",
        "sin(x) < 1",
        "exp(-1e6 (x - 37.3)^2) < 1/2",
        "tanh(x) < 1 - 1e-100",
        "log(x) <= 1000",
        "E(X^2) <= 100",
        "E(X^4) <= 1e6 E(X^2)^2",
        "max(log(x^2), x) = 2",
    ],
)
def test_refutes(line):
    outcome = decide(line)
    assert (outcome.verdict, outcome.method) == (Verdict.FAILED, "it is false in this case")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("not x^2 < 0", "cannot read 'not'"),
        ("sin^2(x) <= 1", "goes after its argument"),
        ("diff(x y, x, y) = 1", "diff.diff"),
        ("E(X) = Y", "Y is random"),
        ("k = 7; 2k = 1; integer(k)", "contradict"),
        ("x > 0; log(x) > x", "the hypotheses can never hold"),
        ("max(1/0, x) >= x", "nowhere defined"),
    ],
)
def test_refuses(line, message):
    with pytest.raises(InputError, match=message):
        decide(line)


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("E(S^2) = E(S)^2", "S is read as a constant"),
        ("diff(y + x, x) = 1; y = x^2", "y is held fixed"),
        ("E(Y) = 0", "Y is read as sqrt(r) X + Z"),
    ],
)
def test_says_what_it_holds_fixed(line, note):
    (found,) = read_all(line.split(";")).notes
    assert note in found


def test_a_false_case_is_never_counted_as_one_that_held():
    assert "held" not in decide("E(X/X) = 2").method


@pytest.mark.parametrize(
    "statement",
    [
        Concave(log(r), r, 0, oo),
        equal(Sum(k**2, (k, 1, n)), n * (n + 1) * (2 * n + 1) / 6),
        equal(Sup(t * (1 - t), t, 0, 1), sp.Rational(1, 4)),
        equal(Limit(exp(-r * n) + 2**-n), 0),
        equal(sp.Limit(1 / n, n, oo), 0),
    ],
    ids=str,
)
def test_proves_a_claim(statement):
    assert check(claim(statement)).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (claim(t > 0, sp.Symbol("t", positive=True) > 1), "both named t"),
        (claim(equal(t, 1), uses=[Cited("test/false", "", equal(t, 1), "a book")]), "one of those is false too"),
        (Erratum("test/erratum", "", t > 0, {t: "-1"}, claim(t**2 > -t - 1)), "is text"),
    ],
    ids=["twins", "a false fact", "text"],
)
def test_names_the_slip(entry, message):
    assert message in check(entry).method
