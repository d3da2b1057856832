"""Induction, and taking a claim for other arrays: a true case of each, and false twins."""

import pytest
import sympy as sp

from rankone.derivations import Cited, Claim
from rankone.derivations.language import (
    ByInduction,
    Coupling,
    ForAll,
    Known,
    Sum,
    arbitrary,
    equal,
    free_entropy,
    relation,
)
from rankone.verify.provers.attempt import Attempt
from rankone.verify.provers.entries import problem_of
from rankone.verify.provers.theory import Unsupported

k, m = sp.symbols("k m", integer=True)
count = sp.Symbol("c", integer=True, positive=True)
y = sp.Symbol("y", real=True)
f = arbitrary("f", [y], smooth=False)
A, B, C = Known("A"), Known("B"), Known("C")


def claim(statement, *given, uses=()):
    return Claim("test/claim", "A test.", statement, given, uses=uses)


def is_proved(entry):
    return Attempt(problem_of(entry)).obstacle is None


def rising(variable, low=0, high=sp.oo):
    return ForAll(f(variable + 1) >= f(variable), variable, low, high)


squares = Sum(k**2, (k, 1, m))
product = claim(A[1] * B[1] >= 0, A[1] >= 0, B[1] >= 0)
total = Sum(f(k), (k, 1, count))

TRUE = {
    "a closed form": claim(ByInduction(equal(squares, m * (m + 1) * (2 * m + 1) / 6), m, 0)),
    "a sequence": claim(ByInduction(f(m) >= 0, m, 0), f(0) >= 0, rising(k)),
    "a finite range": claim(ByInduction(f(m) >= 0, m, 0, count), f(0) >= 0, rising(k, 0, count - 1)),
    "equal sums inside a function": claim(equal(free_entropy(total), free_entropy(1)), equal(total, 1)),
    "a coupling is not negative": claim(relation(y * Coupling("J")[1, 2], ">=", 0), y >= 0),
}

FALSE = {
    "a false start": claim(ByInduction(equal(squares, m * (m + 1) * (2 * m + 1) / 6 + 1), m, 0)),
    "a false step": claim(ByInduction(equal(squares, m * (m + 1) / 2), m, 0)),
    "a real variable": claim(ByInduction(f(y) >= 0, y, 0), f(0) >= 0, rising(y)),
    "no start": claim(ByInduction(f(m) >= 0, m), rising(k, -sp.oo)),
    "a start between integers": claim(ByInduction(f(m) >= 0, m, y), f(y) >= 0, rising(sp.Symbol("z", real=True), y)),
    "a start that the symbol excludes": claim(ByInduction(f(count) >= 0, count, 0), f(0) >= 0, rising(count)),
    "a missing last step": claim(ByInduction(f(m) >= 0, m, 0, count), f(0) >= 0, rising(k, 0, count - 2)),
    "a hypothesis on the same letter": claim(ByInduction(f(m) >= 0, m, 0), f(0) >= 0, f(m + 1) >= f(m)),
    "any array is not negative": claim(relation(y * A[1], ">=", 0), y >= 0),
}


@pytest.mark.parametrize("name", TRUE)
def test_proves(name):
    assert is_proved(TRUE[name])


@pytest.mark.parametrize("name", FALSE)
def test_finds_no_proof(name):
    assert not is_proved(FALSE[name])


def test_a_renamed_claim_keeps_its_hypotheses():
    premise = claim(equal(f(1), 0), equal(A[1], 0))
    ordered = claim(A[1] > B[1], A[2] > B[2])
    goal = C[1] > A[1]
    assert is_proved(claim(goal, C[2] > A[2], uses=[ordered.at({A: C, B: A})]))
    assert not is_proved(claim(goal, C[2] > A[2], uses=[ordered]))
    assert not is_proved(claim(goal, A[2] > B[2], uses=[ordered.at({A: C, B: A})]))
    with pytest.raises(Unsupported, match="particular arrays"):
        problem_of(claim(goal, uses=[premise.at({A: C})])).context()


@pytest.mark.parametrize(
    "use",
    [
        product.at({A: B}),
        product.at({A: Coupling("J")}),
        product.at({A: C[1]}),
        Cited("test/cited", "A test.", A[1] >= 0, "a book").at({A: C}),
    ],
    ids=["merged", "another kind", "an entry", "cited"],
)
def test_other_renamings_are_refused(use):
    with pytest.raises(Unsupported):
        problem_of(claim(C[1] >= 0, uses=[use])).context()
