"""The potential of an i.i.d. signal at any order, which the solvers minimise."""

from typing import Any

import sympy as sp

from .claims import Claim, Definition
from .facts import i_mmse
from .language import D, Equivalent, Named, equal, factorial, information, mmse

k = sp.Symbol("k", integer=True, positive=True)
q, rho = sp.symbols("q rho", nonnegative=True)
snr = sp.Symbol("lambda", positive=True)


def scalar_snr(q: Any, snr: Any, k: Any) -> Any:
    return snr * q ** (k - 1) / factorial(k - 1)


def penalty(q: Any, snr: Any, k: Any, rho: Any) -> Any:
    """The polynomial part of the potential."""
    return snr / (2 * factorial(k)) * (rho**k + (k - 1) * q**k - k * q ** (k - 1) * rho)


potential = information(scalar_snr(q, snr, k)) + penalty(q, snr, k, rho)
psi = Named(sp.Function("psi")(q), potential)

defined = Definition("fact/potential", "The potential at order k, for a prior with second moment ρ.", psi.definition)

stationarity = Claim(
    "fact/potential-stationarity",
    "Away from q = 0, the potential's stationary points are the fixed points of state evolution.",
    Equivalent(equal(D(psi, q), 0), equal(q, rho - mmse(scalar_snr(q, snr, k)))),
    given=[k >= 2, q > 0],
    uses=[defined, i_mmse],
)
