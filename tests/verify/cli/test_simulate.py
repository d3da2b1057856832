import numpy as np
import pytest

from rankone.numeric.simulation import community_graph

AMP = "amp --prior rademacher:0.7 --snr 2 --size 300 --trials 3"
MODES = [
    (AMP, "mse"),
    ("spectral --prior gaussian --noise 0.25 --size 200 --trials 3", "squared_cosine"),
    ("graph --fraction 0.3 --probability 0.5 --contrast 0.9 --size 300 --trials 3", "overlap"),
    ("channel --prior rademacher:0.7 --law (1+erf(2*w*y))/2 --outputs -1,1 --size 300 --trials 3", "overlap"),
    ("coupled --prior community:0.2 --length 6 --window 1 --snr 1.5 --size 150", "mean_error"),
    ("exact --prior rademacher --order 3 --snr 16 --size 6 --trials 256", "mutual_information"),
    ("ordering --prior rademacher --snr 3 --trials 256", "connected"),
]


@pytest.mark.parametrize(("command", "quantity"), MODES)
def test_each_mode_puts_theory_beside_measurement(rankone, command, quantity):
    found = rankone("simulate", *command.split(), "--json").json[quantity]
    assert found["measured"] == pytest.approx(found["theory"], rel=0.3) and found["error"] > 0
    assert f"{found['measured']:.5g} ± " in rankone("simulate", *command.split()).out


@pytest.mark.parametrize(
    "command",
    [
        AMP,
        "coupled --prior bernoulli:0.02 --length 20 --window 1 --snr 900",
        "saturation --prior community:1e-8 --window 0,1 --length 20",
        "sum-rule --prior rademacher --snr 8 --size 4 --trials 64",
    ],
)
def test_plots_are_written(rankone, tmp_path, command):
    assert rankone("simulate", *command.split(), "--plot", tmp_path / "plot.svg").status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["plot.svg"]
    assert "<svg" in (tmp_path / "plot.svg").read_text()


def test_results_depend_on_the_seed_and_not_on_the_workers(rankone, cluster):
    def run(*options):
        return rankone("simulate", *AMP.split(), "--json", *options).json

    assert run() == run("--jobs", 2) == run("--scheduler", cluster) != run("--seed", 1)


def test_a_saved_instance_is_estimated_again(rankone, tmp_path):
    model = ["--prior", "rademacher:0.7", "--activation", "sign", "--alpha", 2, "--noise", 0.25]
    array, signal, weights, estimate = (tmp_path / f"{name}.npy" for name in "YXWE")
    saving = "--output", array, "--save-signal", signal, "--save-weights", weights
    assert rankone("simulate", "instance", *model, "--size", 200, "--trials", 1, *saving).status == 0
    own = "--data", array, "--signal", signal, "--weights", weights, "--output", estimate
    found = rankone("simulate", "amp", *model, *own, "--json").json["overlap"]
    assert found["measured"] == pytest.approx(np.mean(np.load(estimate) * np.load(signal)))
    assert found["measured"] == pytest.approx(found["theory"], abs=0.1) and found["error"] is None


def test_a_users_graph_is_split(rankone, tmp_path):
    adjacency, signal = community_graph(300, "0.3", "0.5", "1.2")
    np.save(tmp_path / "graph.npy", adjacency)
    command = ["simulate", "graph", "--fraction", "0.3", "--probability", "0.5", "--contrast", "1.2"]
    assert rankone(*command, "--data", tmp_path / "graph.npy", "--output", tmp_path / "groups.npy").status == 0
    assert np.mean((np.load(tmp_path / "groups.npy") > 0.4) == (signal > 0)) > 0.95


def test_a_users_small_array_gets_its_exact_posterior(rankone, tmp_path):
    np.save(tmp_path / "Y.npy", [[1.0]])
    found = rankone("simulate", "exact", "--prior", "bernoulli:0.5", "--snr", 4, "--data", tmp_path / "Y.npy", "--json")
    assert found.json["curves"]["posterior_mean"]["measured"] == pytest.approx([0.5])


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("amp --prior gaussian", "either the snr or the noise"),
        ("amp --prior gaussian --noise 0", "positive"),
        ("amp --prior gaussian --snr 1 --size 0", "whole number"),
        ("amp --prior gaussian --snr 1 --size 9000000", "GB of memory"),
        ("amp --prior gaussian --snr 1 --order 7", "from 2 to 6"),
        ("amp --prior gaussian --snr 1 --trials 0", "trials"),
        ("amp --prior gaussian --snr 1 --revealed 0.5", "informed"),
        ("amp --prior gaussian --snr 1 --activation sign --alpha 0", "alpha"),
        ("amp --prior gaussian --snr 1 --signal X.npy", "goes with --data"),
        ("amp --prior gaussian --snr 1 --data absent.npy --output E.npy", "cannot read"),
        ("amp --prior gaussian --snr 1 --data text.npy", "numpy.save"),
        ("amp --prior gaussian --snr 1 --data objects.npy", "numpy.save"),
        ("amp --prior gaussian --snr 1 --data lopsided.npy --plot plot.png", "not symmetric"),
        ("amp --prior gaussian --snr 1 --plot plot.doc", ".png"),
        ("amp --prior gaussian --snr 1 --output absent/E.npy", "cannot write"),
        ("coupled --prior gaussian --snr 1 --length 5 --window 1", "even"),
        ("saturation --prior gaussian", "no hard phase"),
        ("saturation --prior bernoulli:0.02 --window 1.5", "whole number"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(refused, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.npy").write_text("1,2\n2,1\n")
    np.save("objects.npy", np.array([[None]]))
    np.save("lopsided.npy", np.tri(4))
    assert message in refused("simulate", *command.split())
    assert len(list(tmp_path.iterdir())) == 3
