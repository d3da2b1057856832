"""I_φ(r, q; ρ) of the tensor paper's Lemma 2, and its derivatives."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..activations import activation as read_activation
from ..arguments import Snr, snr_array
from ..errors import InputError
from .problem import channel_of


@dataclass(frozen=True)
class OutputInformation:
    """Floats, or arrays for arrays."""

    information: Any
    """I(U; √r·φ(√(ρ − q)·U + √q·V) + Z | V), in nats."""
    snr_derivative: Any
    """∂I/∂r, which is half the mmse of φ."""
    overlap_derivative: Any
    """∂I/∂q, which is −r_s/(2α) at a fixed point. It is −∞ at q = ρ if φ jumps."""
    overlap: Any
    """E E[φ|Y, V]², which is q_x at a fixed point."""


def output_information(activation: Any, snr: Snr, latent_overlap: Snr, second_moment: Snr = 1) -> OutputInformation:
    """I_φ at r = `snr`, q = `latent_overlap` and ρ = `second_moment`. The first two may be arrays."""
    rho = snr_array(second_moment, "the second moment")
    if rho.ndim or not rho > 0:
        raise InputError("the second moment must be one positive number")
    r, q = snr_array(snr), snr_array(latent_overlap, "the latent overlap")
    try:
        r, q = np.broadcast_arrays(r, q)
    except ValueError:
        raise InputError("the shapes of the snr and the latent overlap do not match") from None
    if (q > rho).any():
        raise InputError(f"the latent overlap must be at most the second moment, {rho:.15g}, and is {q.max():.15g}")
    channel = channel_of(read_activation(activation), float(rho))
    scale = channel.shape.deviation**2
    output = channel(r.ravel() * scale, q.ravel() / rho, (rho - q.ravel()) / rho)
    columns = output.information, output.mmse * scale / 2, -output.fisher / (2 * rho), output.overlap * scale
    return OutputInformation(*(column.reshape(r.shape) if r.ndim else float(column[0]) for column in columns))
