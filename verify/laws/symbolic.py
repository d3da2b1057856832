"""The law that ties the solvers to the proofs."""

from fractions import Fraction

from ...numeric import Model
from .channel import ACCURACY
from .errors import mismatch
from .law import law
from .strategies import choices, models, snrs_near


@law(models(), snrs_near, choices([0.5, 0, 1, 1e-6, 0.01, 0.2, 0.9, 0.99]), tolerance=ACCURACY, cases=20)
def potential_equals_the_symbolic_one(model: Model, snr: float, share: float) -> float:
    """The float64 potential is the one that the proofs are about.

    At the overlap share·ρ it equals the SymPy expression, evaluated in exact arithmetic with the mpmath reference for
    its unknown function I.
    """
    import sympy as sp

    from ...derivations import iid
    from ...derivations.language import information

    def reference(r: sp.Rational) -> sp.Float:
        return sp.Float(model.prior.mutual_information(Fraction(r.p, r.q), digits=16), 20)

    overlap = share * model.second_moment
    values = {iid.q: overlap, iid.snr: snr, iid.rho: model.prior.second_moment, iid.k: model.order}
    exactly = iid.potential.xreplace({symbol: sp.Rational(value) for symbol, value in values.items()})
    return mismatch(model.potential(overlap, snr), float(exactly.replace(information, reference)))
