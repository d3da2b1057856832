"""The overlap near snr 0: its exact Taylor coefficients, and a remainder that holds at every snr."""

from functools import lru_cache
from math import factorial, prod

from flint import arb, arb_poly, fmpq, fmpq_poly

from .balls import within
from .law import Law

TERMS = 8


@lru_cache(maxsize=64)
def expansion(law: Law) -> tuple[fmpq_poly, fmpq]:
    """The first `TERMS` terms of q(r), and a bound on the next coefficient's Lagrange form |q⁽ᵐ⁾(r)|/m!.

    With s = √r and X centred, q = E N(Z)²/L(Z), where L and N are the series Σ sⁿ Heₙ(Z)/n! weighted by E Xⁿ and
    E Xⁿ⁺¹. A derivative of an average over n replicas adds two replicas and a factor whose coefficients sum to
    2n(n − 1) in size, so |q⁽ᵐ⁾| ≤ 2ᵐ(2m)!·E X^(2m+2) by Hölder's inequality.
    """
    moments = law.central_moments(2 * TERMS + 3)
    z = fmpq_poly([0, 1])
    hermite = [fmpq_poly([1]), z]  # each over n!
    for n in range(2, 2 * TERMS - 1):
        hermite.append((z * hermite[-1] - hermite[-2]) / n)
    below = [h * moments[n] for n, h in enumerate(hermite)]
    above = [h * moments[n + 1] for n, h in enumerate(hermite)]
    mean: list[fmpq_poly] = []
    for n, term in enumerate(above):
        mean.append(term - sum(mean[i] * below[n - i] for i in range(n)))

    coefficients = [law.squared_mean]
    for m in range(1, TERMS):
        square = sum((mean[i] * above[2 * m - i] for i in range(2 * m + 1)), fmpq_poly())
        average = sum(c * prod(range(1, 2 * n, 2)) for n, c in enumerate(square.coeffs()[::2]))
        coefficients.append(average * law.scale ** (m + 1))
    bound = 2**TERMS * factorial(2 * TERMS) // factorial(TERMS) * moments[-1] * law.scale ** (TERMS + 1)
    return fmpq_poly(coefficients), bound


def overlap_polynomial(law: Law) -> arb_poly:
    """Encloses q at every snr ≥ 0, and so do its first derivatives and its integral enclose those of q."""
    exact, bound = expansion(law)
    return arb_poly([*(arb(exact[n]) for n in range(TERMS)), within(arb(bound))])
