"""What the calculus derives for the scalar channel √r·X + Z: the mmse's derivatives, and its series at small snr."""

from collections.abc import Callable
from math import comb, factorial
from typing import Any

import sympy as sp

from ....derivations.language import D, E, Named, X, scalar_channel, x
from ....derivations.language.brackets import Bracket, Expectation
from ....numeric.errors import InputError
from .normal import normal_form

MAX_ORDER = 9
SNR = sp.Symbol("r", positive=True)
_gibbs = scalar_channel(SNR).gibbs


def mmse_derivative(order: int, snr: Any = SNR) -> Any:
    """The derivative of the mmse for any prior, as the mean of a polynomial in M_k = ⟨(x − ⟨x⟩)^k⟩."""
    gibbs = scalar_channel(snr).gibbs
    return E(_in_central_moments(order, lambda k: Named(f"M_{k}", gibbs((x - gibbs(x)) ** k))))


def mmse_series(order: int, central_moment: Callable[[int], Any] | None = None, snr: Any = SNR) -> Any:
    """The Taylor polynomial of the mmse at snr 0, in the prior's central moments: symbols mu_k, unless given.

    At snr 0, and without side information, the posterior is the prior.
    """
    _require_order(order)
    moment = central_moment or (lambda k: sp.Symbol(f"mu_{k}", real=True))
    return sp.Add(*(sp.factor(_in_central_moments(k, moment)) * snr**k / factorial(k) for k in range(order + 1)))


def community_threshold() -> Any:
    """The density of the smaller community below which the transition at order 2 is a jump.

    The fixed points are snr = r / q(r), with q = 1 − mmse. The jump is born where that curve leaves q = 0 backwards,
    which is where the r² term of q changes sign.
    """
    density = sp.Symbol("rho", positive=True)
    high = sp.sqrt((1 - density) / density)
    series = mmse_series(2, lambda k: density * high**k + (1 - density) * (-1 / high) ** k)
    curvature = sp.numer(sp.factor(sp.expand(series).coeff(SNR, 2)))
    roots: Any = sp.Poly(curvature, density).real_roots()
    (threshold,) = (root for root in roots if 0 < root < sp.S.Half)
    return threshold


def _in_central_moments(order: int, central_moment: Callable[[int], Any]) -> Any:
    _require_order(order)
    mmse = E((X - _gibbs(x)) ** 2)
    derivative = normal_form(D(mmse, SNR, order) if order else mmse)
    integrand = derivative.replace(Expectation, lambda body: body if body.has(Bracket) else _gibbs(body.subs(X, x)))
    brackets = sorted(integrand.atoms(Bracket), key=lambda bracket: bracket.body.as_base_exp()[1])
    ring, mean, *central = sp.ring(["mean", *(f"M{k}" for k in range(2, order + 3))], sp.QQ)
    central = [ring.one, ring.zero, *central]

    def raw(power: int) -> Any:
        return sum(comb(power, k) * central[k] * mean ** (power - k) for k in range(power + 1))

    moments = [raw(int(bracket.body.as_base_exp()[1])) for bracket in brackets]
    total = ring.zero
    for powers, coefficient in sp.Poly(integrand, *brackets).terms():
        term = ring(coefficient)
        for moment, power in zip(moments, powers, strict=True):
            term *= moment**power
        total += term
    return total.as_expr(_gibbs(x), *(central_moment(k) for k in range(2, order + 3)))


def _require_order(order: int) -> None:
    if isinstance(order, bool) or not isinstance(order, int) or not 0 <= order <= MAX_ORDER:
        raise InputError(f"the order must be a whole number from 0 to {MAX_ORDER}, not {order!r}")
