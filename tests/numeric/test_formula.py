import math
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rankone.numeric import InputError
from rankone.numeric.formula import Apply, Name, Number, evaluate, names, read

FUNCTIONS = {"sqrt": math.isqrt, "abs": abs, "max": max, "factorial": math.factorial, "E": lambda x: 100 * x}
VALUES = {"a": 2, "b": 3, "q": 5, "k": 4, "lambda": 7, "rho_s": 11, "Delta": 13, "E": 17, "x2": 19}


def value(text):
    numbers = {name: Fraction(number) for name, number in VALUES.items()}
    whole = {name: lambda *xs, f=f: Fraction(f(*map(int, xs))) for name, f in FUNCTIONS.items()}
    return evaluate(read(text, FUNCTIONS).tree, Fraction, numbers, whole)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 0.2", Fraction(3, 10)),
        ("1e-3 + .5", Fraction(501, 1000)),
        ("-a^2", -4),
        ("a**b**a", 512),
        ("a^-1 b", Fraction(3, 2)),
        ("a - b - q", -6),
        ("a/b/q", Fraction(2, 15)),
        ("(a−q)²(a+2q)", 108),
        ("q(1-q)", -20),
        ("λq + lambda", 42),
        ("ρₛ·Δ⁻¹", Fraction(11, 13)),
        ("qᵏ⁻¹/(k-1)!", Fraction(125, 6)),
        ("a + b + 2ab^2", 41),
        ("|a-b||a-q| + ||a|-|q||", 6),
        ("√9 a", 6),
        ("½q", Fraction(5, 2)),
        ("E + E(a) + E[b]", 517),
        ("max(a, b) x2", 57),
        ("a^{b+1}", 16),
        ("+".join(["a"] * 2000), 4000),
    ],
)
def test_reads_what_people_type(text, expected):
    assert value(text) == expected


def test_a_chain_is_a_conjunction():
    zero, a, b = Number(Fraction(0)), Name("a"), Name("b")
    assert read("0 ≤ a == b", ()).tree == Apply("and", (Apply("<=", (zero, a)), Apply("=", (a, b))))


@pytest.mark.parametrize(
    ("text", "note"),
    [("1/2a", "(a/b)*c"), ("q(1-q)", "product"), ("a+b+ab", "a*b"), ("a+ac", "one symbol"), ("e^2x", "only 2")],
)
def test_says_where_another_reading_is_natural(text, note):
    assert note in " ".join(read(text, FUNCTIONS).notes)


def test_a_plain_formula_has_no_notes():
    assert read("(a-q)^2 (a + 2q) / (2 mu) + m u", FUNCTIONS).notes == ()


def test_symbols_from_elsewhere_decide_a_product():
    assert names(read("ab > 0", ()).tree) == {"ab"}
    assert names(read("ab > 0", (), symbols={"a", "b"}).tree) == {"a", "b"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("(a+b", "ends too early"),
        ("a+*b", "unexpected '\\*'"),
        ("1 000", "operator is missing"),
        ("2½", "sum or a product"),
        ("sqrt a", "in brackets"),
        ("f(a+b) = f(a)+f(b)", "not a known function"),
        ("open(a)", "not a known function"),
        ("__import__('os')", "cannot read"),
        ("a.real", "cannot read"),
        ("1e999999999", "between"),
        ("a" * 5001, "longer"),
        ("-" * 2000 + "a", "nested"),
        ("a^" * 2000 + "a", "nested"),
    ],
)
def test_refuses_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, FUNCTIONS)


def _combined(parts):
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(lambda p: (f"({p[0][0]} + {p[1][0]})", p[0][1] + p[1][1])),
        pairs.map(lambda p: (f"[{p[0][0]} − {p[1][0]}]", p[0][1] - p[1][1])),
        pairs.map(lambda p: (f"({p[0][0]})({p[1][0]})", p[0][1] * p[1][1])),
        parts.map(lambda p: (f"({p[0]})²", p[1] ** 2)),
        parts.map(lambda p: (f"|{p[0]} + 1|" if "|" not in p[0] else f"abs({p[0]} + 1)", abs(p[1] + 1))),
    )


@settings(max_examples=150)
@given(st.recursive(st.sampled_from([("a", 2), ("λ", 7), ("12", 12)]), _combined, max_leaves=8))
def test_a_drawn_formula_has_its_drawn_value(case):
    text, expected = case
    assert value(text) == expected


@settings(max_examples=400)
@given(st.text("ab1.e^*-+/()[]|,=<!√²₁_λ ", max_size=12) | st.text(max_size=12))
def test_any_text_is_read_or_refused(text):
    with suppress(InputError):
        assert isinstance(read(text, FUNCTIONS).tree, Number | Name | Apply)
