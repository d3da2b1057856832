"""The identities at the core of both papers are proved, and a false twin of each is not."""

from dataclasses import replace

import pytest

from rankone.derivations import facts, iid
from rankone.derivations.language import D, Equivalent, Minimised, equal, factorial, information, mmse
from rankone.derivations.matrix import potential as matrix
from rankone.derivations.tensor import envelope
from rankone.derivations.tensor import potential as tensor
from rankone.derivations.tensor.envelope import dI_phi, f
from rankone.derivations.tensor.potential import alpha, k, psi, psi_k, q, q_s, q_x, r_s, rho_s, rho_x, snr
from rankone.verify import Verdict
from rankone.verify.provers import check

E, v, noise = matrix.error, matrix.v, matrix.noise
signal, latent_overlap, latent_snr = tensor.stationarity.parts
slope = D(f(q_x, q_s, snr), snr)
glm = tensor.psi_tilde(snr * q**2 / 2, r_s, q_s) / alpha


def stationary(variable, equation):
    return Equivalent(equal(D(psi(q_x, q_s, r_s, snr), variable), 0), equation)


TWINS = [
    (facts.i_mmse, equal(D(information(facts.r), facts.r), mmse(facts.r))),
    (iid.stationarity, Equivalent(equal(D(iid.psi, iid.q), 0), equal(iid.q, mmse(iid.scalar_snr(iid.q, snr, k))))),
    (tensor.from_glm, equal(psi(q, q_s, r_s, snr), glm + snr * (rho_x**3 / 12 - q**2 * rho_x / 4 + q**3 / 4))),
    (tensor.order_k.corrected, equal(iid.penalty(q_x, snr, 3, rho_x), -tensor.cubic(q_x))),
    (signal, stationary(q_x, equal(q_x, rho_x - tensor.mmse_phi(snr * q_x**2 / 2, q_s)))),
    (latent_overlap, stationary(q_s, equal(r_s, 2 * alpha * D(tensor.I_phi(snr * q_x**2 / 2, q_s), q_s)))),
    (latent_snr, stationary(r_s, equal(q_s, rho_s - tensor.mmse_S(r_s) / 2))),
    (envelope.inner_supremum, equal(f(q_x, q_s, snr), envelope.I_star((q_s - rho_s) / 2) + tensor.cubic(q_x))),
    (envelope.partial_slope, equal(slope, q_x**2 * dI_phi + tensor.cubic(q_x) / snr)),
    (envelope.optimality, equal(q_x * dI_phi, q_x / 2 * (rho_x + q_x))),
    (envelope.optimality, equal(dI_phi, (rho_x - q_x) / 2)),  # true but for q_x = 0
    (envelope.slope_at_optimum, equal(slope, (rho_x**3 - q_x**3) / 6)),
    (envelope.slope_at_any_order, equal(D(psi_k(q_x, q_s, r_s, snr), snr), (rho_x**k - q_x**k) / factorial(k))),
    (matrix.order_two, equal(matrix.i_RS(E, noise), information((v - E) / noise) + E**2 / (2 * noise))),
    (matrix.stationarity, Equivalent(equal(D(matrix.i_RS(E, noise), E), 0), equal(E, mmse((v - E) / noise) / 2))),
    (matrix.at_minimum, equal(D(matrix.i_RS(E, 1 / snr), snr), (v**2 + (v - E) ** 2) / 4)),
]


@pytest.mark.parametrize(("claim", "twin"), TWINS, ids=[claim.id for claim, _ in TWINS])
def test_the_claim_is_proved_and_its_false_twin_is_not(claim, twin):
    assert check(claim).verdict is Verdict.PROVED
    assert check(replace(claim, statement=twin)).verdict in (Verdict.FAILED, Verdict.UNDECIDED)


def test_the_upper_end_needs_the_information_to_grow():
    uses = [use for use in envelope.optimality.uses if use is not facts.mmse_is_nonnegative]
    assert check(replace(envelope.optimality, uses=uses)).verdict is Verdict.UNDECIDED
    assert (
        check(replace(envelope.optimality, uses=uses, given=[envelope.is_least, q_x < rho_x])).verdict is Verdict.PROVED
    )


def test_the_printed_order_k_potential_has_another_slope():
    def printed(q):
        return psi_k(q, q_s, r_s, snr) + snr * q**k / (2 * factorial(k))

    statement = equal(D(printed(q_x), snr), (rho_x**k - q_x**k) / (2 * factorial(k)))
    twin = replace(
        envelope.slope_at_any_order, statement=statement, given=[k >= 2, Minimised(printed(q), q, 0, rho_x, q_x)]
    )
    assert check(twin).verdict is not Verdict.PROVED
    assert check(tensor.order_k).verdict is Verdict.ERRATUM
