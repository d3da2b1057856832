import pytest

from rankone.verify import prove

MMSE = "E((X - gibbs(x))^2)"


@pytest.mark.parametrize(
    "statement",
    [
        "E(Z * gibbs(x)) >= 0",
        "E(abs(gibbs(x))) <= E(abs(X))",
        f"diff({MMSE}, r, 2) = E(2 gibbs((x - gibbs(x))^2)^3 - gibbs((x - gibbs(x))^3)^2)",
    ],
)
def test_proved(statement):
    assert prove(statement, timeout=60).verdict == "proved"


@pytest.mark.parametrize(
    "statement",
    [
        "E(gibbs(x)^3) = E(X^2 * gibbs(x))",
        "E(X^2) <= E(gibbs(x)^2)",
        f"{MMSE} <= (1 - 1e-60) * E(X^2 - gibbs(x)^2)",
        f"diff({MMSE}, r, 5) = 0",
    ],
)
def test_refuted_with_a_prior_and_an_snr(statement):
    decision = prove(statement, timeout=60)
    assert decision.verdict == "refuted"
    assert {"X", "r"} <= set(decision.counterexample)


def test_jensen_needs_the_other_factors_to_be_nonnegative():
    assert prove("E(gibbs(x)^2 * gibbs(x^3)) <= E(gibbs(x^2) * gibbs(x^3))", timeout=60).verdict == "refuted"
