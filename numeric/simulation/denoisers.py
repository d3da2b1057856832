"""What AMP knows of the signal's law: from field = r·X + √r·Z to the posterior mean and variance of X."""

import math

import numpy as np

from ..arguments import Array
from ..model import Model
from ..priors import Prior
from .signals import is_odd
from .sites import SitePosterior, Sites

Belief = tuple[Array, Array]
"""A mean and a variance for each entry."""

MIRROR_NODES = 128
SETTLED = 1e-6
ROUNDING = 1e-11


def has_settled(before: Array, belief: Belief) -> bool:
    """Whether the last step was small beside both the estimate and its uncertainty, or lost in rounding."""
    estimate, variance = belief
    step, norm, doubt = np.mean((estimate - before) ** 2), np.mean(estimate**2), np.mean(variance)
    return bool(step <= SETTLED * min(norm, doubt) + ROUNDING * (norm + doubt))


class Independent:
    """For a signal with independent entries."""

    at_rest = True

    def __init__(self, prior: Prior) -> None:
        self.prior = prior

    def __call__(self, field: Array, snr: float) -> Belief:
        return self.prior.denoise(field, snr)

    def turn(self, field: Array, snr: float) -> bool:
        """Whether the field is likelier to point along −X than along X."""
        if self.prior.symmetric:
            return False
        # The log-likelihood of a field is the integral of the posterior mean up to it.
        nodes = np.linspace(0, np.abs(field).max(), MIRROR_NODES + 1)
        middles = (nodes[1:] + nodes[:-1]) / 2
        slopes = self.prior.denoise([middles, -middles], snr)[0].sum(axis=0)
        return bool(np.sign(field) @ np.interp(np.abs(field), nodes, np.append(0, slopes.cumsum())) < 0)


class Generative:
    """For X = φ(WS/√p). Each call is one step of generalised AMP on S, so that both layers move together."""

    def __init__(self, model: Model, weights: Array, sites: Sites, latent: Array, variance: float) -> None:
        self.layer, self.weights, self.sites = Independent(model.prior), weights, sites
        self.odd = is_odd(model)
        self.root_width = math.sqrt(weights.shape[1])
        self.latent, self.variance = latent, variance
        self.centre = weights @ latent / self.root_width
        self.latent_field, self.latent_snr = np.zeros_like(latent), 0.0
        self.at_rest = False
        self.least_variance = 1e-12 * float(model.prior.second_moment)

    def __call__(self, field: Array, snr: float) -> Belief:
        posterior = self._posterior(field, snr)
        stiffness = float(posterior.stiffness.sum()) / len(self.latent)
        self.latent_field = posterior.score @ self.weights / self.root_width + stiffness * self.latent
        # The two agree on average. Only the stiffness is safe from overconfidence, but near snr 0 it can be negative.
        self.latent_snr = stiffness if stiffness > 0 else float(posterior.score @ posterior.score) / len(self.latent)
        latent, variances = self.layer(self.latent_field, self.latent_snr)
        certain = posterior.variance.mean() <= SETTLED * np.mean(posterior.mean**2)
        self.at_rest = bool(certain) or has_settled(self.latent, (latent, variances))
        self.latent, self.variance = latent, float(variances.mean())
        self.centre = self.weights @ self.latent / self.root_width - self.variance * posterior.score
        return posterior.mean, posterior.variance

    def turn(self, field: Array, snr: float) -> bool:
        """Whether the field is likelier to point along −X. With an odd φ, the estimate of S then turns with it."""
        if self.odd and self.latent_snr:
            if turned := self.layer.turn(self.latent_field, self.latent_snr):
                self.latent, self.centre = -self.latent, -self.centre
            return turned
        return self._posterior(-field, snr).evidence > self._posterior(field, snr).evidence

    def _posterior(self, field: Array, snr: float) -> SitePosterior:
        return self.sites.posterior(field, snr, self.centre, max(self.variance, self.least_variance))


Denoiser = Independent | Generative
