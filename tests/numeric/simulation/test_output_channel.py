import math

import numpy as np
import pytest

from rankone.numeric.errors import InputError
from rankone.numeric.simulation import OutputChannel, community_graph, link_channel


@pytest.mark.parametrize(
    ("channel", "noise"),
    [
        (link_channel("0.3", 2), 0.21 / 4),
        (OutputChannel("exp(-(w - y)^2/2e-8)/sqrt(2e-8*pi)"), 1e-8),
        (OutputChannel("exp(-(w - 50 - y)^2/2)/sqrt(2*pi)"), 1),
        (OutputChannel("exp(-abs(w - 3 - y)/1000)/2000"), 1e6),
        (OutputChannel("1/(pi*(1 + (w - y)^2))"), 2),
        (OutputChannel("(2 + y)*exp(-(2 + y)*w)", support=(0, math.inf)), 4),
        (OutputChannel("(1 + erf(w*y/sqrt(2)))/2", [-1, 1]), math.pi / 2),
        (OutputChannel(lambda w, y: np.exp(-((w - 3 * y) ** 2) / 2) / math.sqrt(2 * math.pi)), 1 / 9),
    ],
)
def test_the_effective_noise_is_the_inverse_fisher_information(channel, noise):
    assert channel.effective_noise == pytest.approx(noise, rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("law", "message"),
    [
        ("exp(-abs(w - y))", "total mass 2;"),
        ("exp(-abs(w))/2", "no Fisher information"),
        ("exp(-abs(w - y^2))/2", "not smooth|no Fisher"),
        ("step(1 - abs(w - y))/2", "not smooth|total mass"),
        ("step(w - y)*exp(y - w)", "not smooth|total mass"),
        ("exp(-x)", "x is none of these"),
        ("exp(w, y)", "one argument"),
        ("w < y", "cannot hold"),
    ],
)
def test_what_is_not_a_regular_channel_is_refused(law, message):
    with pytest.raises(InputError, match=message):
        _ = OutputChannel(law).effective_noise


def test_outputs_have_the_channels_law():
    signal = np.repeat([3.0, -1.0], 200)
    outputs = np.asarray(OutputChannel("exp(-abs(w - y))/2").transmit(signal))
    noise = (outputs - np.outer(signal, signal) / 20)[np.triu_indices(400)]
    assert (noise.mean(), np.abs(noise).mean(), noise.var()) == pytest.approx((0, 1, 2), abs=0.05)
    assert outputs[:200, :200].mean() == pytest.approx(9 / 20, abs=0.04)


def test_the_graph_has_the_papers_link_probabilities():
    adjacency, signal = community_graph(900, "1/3", "0.3", 3)
    first = signal > 0
    assert first.sum() == 300 and np.array_equal(adjacency, adjacency.T) and not adjacency.diagonal().any()
    found = [adjacency[a][:, b].mean() for a, b in ((first, first), (~first, ~first), (first, ~first))]
    assert found == pytest.approx([0.5, 0.35, 0.2], abs=0.01)


def test_impossible_probabilities_and_outputs_are_refused():
    with pytest.raises(InputError, match=r"probability 2\.4"):
        community_graph(100, "0.05", "0.5", 1)
    with pytest.raises(InputError, match="holds 2"):
        link_channel("0.5", 1).instance(np.full((4, 4), 2), "rademacher")
    with pytest.raises(InputError, match="is negative"):
        link_channel("0.5", 1).transmit([9, 1, 1, 1])
