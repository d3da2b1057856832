"""Priors: the law of one entry of the signal, or of the latent vector."""
