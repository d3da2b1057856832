"""All stretches of fixed points, laid end to end along one parameter t."""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebval

from ..arguments import Array
from ..errors import AccuracyError
from ..float64.chebyshev import EPSILON, NODES, TERMS, Interpolant, joined, terms_of
from ..float64.curve import Trace
from ..float64.iid import polynomial
from ..float64.solution import ACCURACY
from ..float64.tracing import Tracing
from ..results import FixedPoint
from .arcs import Fit
from .problem import LEVEL, OVERLAP, Problem
from .stretches import Stretch, stretches

INTEGRALS = 3e-14
"""The smooth part of the error of the integrals, which no last term can show."""
SHALLOW = np.array([-40, -33, -26, -20, -14, -8, -4, -2, 0.0])
"""Panels in log r, or log r_s, for an opening arc. At the first edge it is a power law, to rounding."""
DEEP = np.concatenate([[-1e5, -400], SHALLOW])
ENDLESS = 1e5


class FiniteTracing(Tracing):
    """A tracing whose ends are fixed, and whose noise has a part that does not roughen its slope."""

    def __init__(self, curve: "GenerativeCurve", table: Interpolant, row: int = LEVEL) -> None:
        rows = [row, OVERLAP]
        super().__init__(
            curve, 0, 0, Interpolant(table.low, table.high, table.coefficients[:, rows], table.error[rows])
        )
        self._bias = curve.bias

    @cached_property
    def ends(self) -> tuple[float, float]:
        return float(self.level.low[0]), float(self.level.high[-1])

    def noise(self, t: Array) -> Array:
        return super().noise(t) + self._bias(t)


class Laid(NamedTuple):
    stretch: Stretch
    table: Interpolant


class GenerativeCurve:
    def __init__(self, problem: Problem, top: float, near: "GenerativeCurve | None" = None) -> None:
        self.problem, self.top = problem, top
        self.order, self.second_moment, self.unit = problem.order, problem.second_moment, problem.unit
        self.uninformed = problem.uninformed and not problem.known
        self.up_to_sign = problem.prior.symmetric and problem.shape.odd and problem.order % 2 == 0
        self.span = -4.0, 0.0
        """For `_at_onset`, which looks below its upper end: the first arc ends at t = 0."""

        self.laid: list[Laid] = []
        biases, t = [], 0.0
        for stretch in stretches(problem, top, [laid.stretch for laid in near.laid] if near else []):
            tables = []
            t += -SHALLOW[0] if stretch.start == "branch point" else 0
            for fit in stretch.fits:
                table, bias = self._opening(fit, t) if fit.arc.opening else self._ordinary(fit, t)
                tables.append(table)
                biases.append(np.broadcast_to(bias, table.low.shape))
                t = float(table.high[-1])
            self.laid.append(Laid(stretch, joined(*tables)))
            t += 1
        self.exact_from = t if problem.known or problem.recoverable else math.inf
        """From this t on, X is known exactly, at every level."""
        tables = [laid.table for laid in self.laid]
        if self.exact_from < math.inf:
            terms = np.zeros((TERMS, 6, 1))
            terms[1, LEVEL] = ENDLESS
            tables.append(Interpolant(np.array([t]), np.array([t + 2 * ENDLESS]), terms, np.zeros((6, 1))))
            biases.append(np.zeros(1))
        self.table, self._biases = joined(*tables), np.concatenate(biases)
        self.rows = [self.table.row(index) for index in range(6)]

    def bias(self, t: Array) -> Array:
        return self._biases[self.table.panel(t)]

    def trace(self, t: Array) -> Trace:
        noise = self.table.error[LEVEL, self.table.panel(t)]
        return Trace(self.rows[LEVEL](t), self.rows[OVERLAP](t), noise)

    def check(self, t: Array) -> None:
        if (self.table.error[1:, self.table.panel(t)].max(0) + self.bias(t) > ACCURACY).any():
            raise AccuracyError("float64 cannot give nine digits of this model at this snr")

    def points(self, t: Array, snr: Array) -> FixedPoint[Array]:
        problem, table, rho = self.problem, self.table, self.second_moment
        exact = (t >= self.exact_from) | problem.known
        origin, inside = t == -np.inf, np.clip(t, table.low[0], table.high[-1])
        self.check(inside[~origin])
        overlap, _, latent_snr, error, information = np.exp(np.minimum(table(inside)[1:], 700))
        frozen = t <= (self.laid[0].table.high[-1] if self.laid and self.laid[0].stretch.frozen else -np.inf)
        latent_snr = np.where(frozen | origin | problem.known, 0, latent_snr) / problem.latent_scale
        latent_overlap = problem.prior.overlap(latent_snr)

        error, information = error * float(problem.scale), np.where(origin, 0, information)
        error = np.where(origin & self.uninformed, rho, error)
        overlap = np.where(origin, problem.least_overlap * float(problem.scale), np.minimum(overlap, rho))
        error, overlap = np.where(exact, 0, error), np.where(exact, rho, overlap)
        if problem.known:
            information = 0 * information
            latent_snr = problem.alpha * self._known_fisher(snr) / problem.latent_scale if problem.alpha else latent_snr
        elif problem.recoverable:
            information = np.where(exact, problem.prior.entropy / problem.alpha, information)
            latent_snr = np.where(exact, np.inf, latent_snr)
            latent_overlap = np.where(exact, problem.latent_scale, latent_overlap)
        potential = information + polynomial(self.order, Fraction(rho), overlap, error, snr)
        return FixedPoint(overlap, error, potential, True, latent_overlap, latent_snr)

    def _known_fisher(self, snr: Array) -> Array:
        r = np.exp(self.problem.log_scalar_snr(snr, np.array(self.second_moment)))
        return self.problem.channel(r, np.ones(r.size), np.zeros(r.size)).fisher

    def _ordinary(self, fit: Fit, t: float) -> tuple[Interpolant, float]:
        low, high = np.array([t]), np.array([t + fit.arc.width])
        return Interpolant(low, high, terms_of(fit.values)[..., None], fit.error[:, None]), self._bias_of(fit)

    def _bias_of(self, fit: Fit) -> float:
        return INTEGRALS * (self.order - 1 + fit.sensitivity)

    def _opening(self, fit: Fit, t: float) -> tuple[Interpolant, float]:
        """A polynomial in ε = r/r₀ or r_s/r_s₀, as polynomials in log ε in which its small change keeps its digits."""
        onset = self.problem.has_onset and fit.arc.by_snr
        first: Any = chebval(-1, terms_of(fit.values))
        first[LEVEL] *= not onset
        quotient = terms_of((fit.values - first[:, None]) / ((1 + NODES) / 2))
        edges = DEEP if fit.arc.by_snr and not onset else SHALLOW
        low, high = edges[:-1], edges[1:]
        fraction = np.exp((low + high)[:, None] / 2 + (high - low)[:, None] / 2 * NODES)
        terms = terms_of(np.asarray(fraction * chebval(2 * fraction - 1, quotient), float))
        terms[0] += first[:, None] + fit.powers[:, None] * (low + high) / 2
        terms[1] += fit.powers[:, None] * (high - low) / 2
        change = 20 * np.abs(quotient[-4:]).max(0) + 8 * EPSILON * np.abs(quotient).sum(0)
        error = (
            np.minimum(fit.error[:, None], change[:, None] * np.exp(high)) - EPSILON * np.abs(fit.powers[:, None]) * low
        )
        rounded = 1e-25 if self.problem.exact else 8 * EPSILON
        bias = rounded if onset else self._bias_of(fit) + fit.error[LEVEL]
        return Interpolant(low + t, high + t, terms, error), bias
