"""The systems that the papers describe, at finite size: instances, AMP, spectra, coupled rings and exact posteriors."""

from .coupled_passing import CoupledInstance, coupled_amp, sample_coupled
from .coupled_studies import study_coupled, study_saturation, study_wave
from .coupled_theory import coupled_potential, coupled_state_evolution, coupled_threshold
from .ensembles import Ensemble
from .enumeration import posterior
from .exact_studies import study_exact, study_ordering, study_posterior, study_sum_rule
from .findings import Measured, Study
from .graph import community_graph, link_channel
from .instances import Instance, sample
from .message_passing import amp
from .output_channel import OutputChannel
from .ring import Ring
from .spectrum import spectral, spectral_prediction
from .studies import study_amp, study_instance, study_spectral
from .trials import Trials

__all__ = [
    "CoupledInstance",
    "Ensemble",
    "Instance",
    "Measured",
    "OutputChannel",
    "Ring",
    "Study",
    "Trials",
    "amp",
    "community_graph",
    "coupled_amp",
    "coupled_potential",
    "coupled_state_evolution",
    "coupled_threshold",
    "link_channel",
    "posterior",
    "sample",
    "sample_coupled",
    "spectral",
    "spectral_prediction",
    "study_amp",
    "study_coupled",
    "study_exact",
    "study_instance",
    "study_ordering",
    "study_posterior",
    "study_saturation",
    "study_spectral",
    "study_sum_rule",
    "study_wave",
]
