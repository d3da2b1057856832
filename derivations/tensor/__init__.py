"""Luneau and Macris, "Tensor estimation with structured priors"."""
