from itertools import combinations, combinations_with_replacement, pairwise

import pytest
import sympy as sp

from rankone.derivations.language import (
    Abs,
    Channel,
    Coupling,
    D,
    E,
    Exchangeable,
    Noise,
    Posterior,
    Side,
    X,
    Z,
    n,
    overlap,
    scalar_channel,
    site_sum,
    sites,
    sorted_sum,
    sqrt,
    tensor_channel,
    x,
)
from rankone.numeric.errors import InputError
from rankone.verify.provers.brackets import TooLarge, normal_form

r, s = sp.symbols("r s", positive=True)
i, j, k, l, m = sites("i j k l m")
p = sp.Symbol("p", integer=True, positive=True)
gibbs, other = scalar_channel(r).gibbs, scalar_channel(s).gibbs
vector = Posterior([tensor_channel(r, 1)]).gibbs
mmse = E((X - gibbs(x)) ** 2)
Q = overlap()

EQUAL = {
    "I-MMSE": (D(scalar_channel(r).information, r), mmse / 2),
    "the slope of the mmse": (sp.Derivative(mmse, r), -E((gibbs(x**2) - gibbs(x) ** 2) ** 2)),
    "a derivative at a point": (sp.Derivative(mmse, r).subs(r, 2 * s), D(mmse, r, at=2 * s)),
    "Gaussian moments": (E(Z**6 + Z**3 * X), 15),
    "a moment of the prior": (E(gibbs(x**3)), E(other(x**3))),
    "one posterior in two spellings": (
        scalar_channel(r * (1 + s)).free_entropy,
        scalar_channel(r * s + r).free_entropy,
    ),
    "a silent channel": (scalar_channel(0).information, 0),
    "a function of one replica": (E(Abs(X) * gibbs(x)), E(X * gibbs(Abs(x)))),
    "a function of the observations": (E(X * sp.cos(gibbs(x))), E(gibbs(x) * sp.cos(gibbs(x)))),
    "side information": (E(Side("V") * gibbs(x)), E(Side("V") * X)),
    "a root multiplied out": (E((sqrt(gibbs(x**2)) + 1) ** 2), E(X**2) + 2 * E(sqrt(gibbs(x**2))) + 1),
    "sites renamed under a function": (
        site_sum(E(Abs(vector(x[i] * x[j] ** 2))), i, j),
        site_sum(E(Abs(vector(x[l] ** 2 * x[k]))), k, l),
    ),
    "a shadowed site": (site_sum(X[m] * Q, m), site_sum(X[i], i) * Q),
    "the overlap of two replicas": (E(vector(Q**3)), E(site_sum(vector(x[i] * x[j] * x[k]) ** 2, i, j, k)) / n**3),
    "noise at a free site": (E(Z[j] * site_sum(Z[i] * X[i], i)), E(X[j])),
    "noise given the signal": (E(Z * X * gibbs(x), X), sqrt(r) * X * E(gibbs(x**2) - gibbs(x) ** 2, X)),
    "sorted pairs, upwards": (sp.Sum(X[i] * X[j], (j, i, n), (i, 1, n)), sorted_sum(X[i] * X[j], i, j)),
    "a sum written out": (site_sum(X[i], i, size=2), X[1] + X[2]),
}

UNEQUAL = {
    "the signal of another posterior": (E(X * gibbs(x) * other(x)), E(gibbs(x) ** 2 * other(x))),
    "noise is not observed": (E(Abs(Z * gibbs(x)) * X), E(Abs(Z * gibbs(x)) * gibbs(x))),
    "noise under a function": (E(Z * Abs(gibbs(x))), 0),
    "Nishimori given the signal": (E(gibbs(x), X), X),
    "Nishimori without a mean": (gibbs(x), X),
    "sites need not be independent": (E(X[1] * X[2]), E(X[1]) * E(X[2])),
    "nor alike": (site_sum(E(X[i]), i), n * E(X[1])),
    "an asymmetric summand": (sorted_sum(X[i] * X[j] ** 2, i, j), sorted_sum(X[i] ** 2 * X[j], i, j)),
    "a posterior for each term": (
        E(X * site_sum(scalar_channel(k).gibbs(x), k)),
        E(gibbs(x) * site_sum(scalar_channel(k).gibbs(x), k)),
    ),
    "ranges that differ": (
        site_sum(site_sum(sp.KroneckerDelta(i, j) * X[i] * X[j], i), j, size=p),
        site_sum(X[j] ** 2, j, size=p),
    ),
    "a hexagon and two triangles": (
        site_sum(sp.Mul(*(vector(x[a] * x[b]) for a, b in ((i, j), (j, k), (k, i)))), i, j, k) ** 2,
        site_sum(
            sp.Mul(*(vector(x[a] * x[b]) for a, b in ((i, j), (j, k), (k, l), (l, m), (m, p), (p, i)))),
            *(i, j, k, l, m, p),
        ),
    ),
}


@pytest.mark.parametrize("name", EQUAL)
def test_equal_quantities_have_one_normal_form(name):
    left, right = EQUAL[name]
    assert normal_form(left - right) == 0
    assert normal_form(normal_form(left)) == normal_form(left)


@pytest.mark.parametrize("name", UNEQUAL)
def test_no_rule_is_applied_beyond_its_conditions(name):
    left, right = UNEQUAL[name]
    assert normal_form(left - right) != 0


@pytest.mark.parametrize("order", [1, 2, 3, 4, 5])
def test_sorted_tuples_are_counted_exactly(order):
    indices = (i, j, k, l, m)[:order]
    strict = [(a, 1, b - 1) for a, b in pairwise(indices)] + [(indices[-1], 1, n)]
    assert normal_form(sorted_sum(1, *indices)).subs(n, 7) == len([*combinations_with_replacement(range(7), order)])
    assert normal_form(sp.Sum(1, *strict)).subs(n, 7) == len([*combinations(range(7), order)])


def test_a_symmetric_noise_has_one_gaussian_for_each_sorted_tuple():
    assert sp.expand(normal_form(E(sorted_sum(Z[i, j, k], i, j, k) ** 2)) - n * (n + 1) * (n + 2) / 6) == 0
    assert sp.expand(normal_form(E(site_sum(Z[i, j], i, j) ** 2)) - (n + 2 * n * (n - 1))) == 0


@pytest.mark.parametrize("order", [2, 3, 4])
def test_i_mmse_at_any_order(order):
    model, indices = Posterior([tensor_channel(r, order)]), (i, j, k, l)[:order]
    error = sp.Mul(*(X[site] for site in indices)) - model.gibbs(sp.Mul(*(x[site] for site in indices)))
    assert normal_form(D(model.information, r) - sorted_sum(E(error**2), *indices) / 2) == 0


def test_a_coupling_matrix_gives_a_quadratic_form_and_its_diagonal():
    coupling = Coupling("Lambda")
    model = Posterior([Channel(r * coupling[i, j], x[i] * x[j], Z[i, j])])
    form = site_sum(coupling[i, j] * x[i] * X[i] * x[j] * X[j], i, j)
    diagonal = site_sum(coupling[i, i] * (x[i] * X[i]) ** 2, i)
    assert normal_form(D(model.free_entropy, r) - E(model.gibbs(form + diagonal)) / 4) == 0


def test_exchangeable_sites_are_counted_by_their_ties():
    moment = normal_form(site_sum(E(X[i] * X[j] ** 2), i, j), [Exchangeable(X)])
    assert sp.expand(moment - n * (n - 1) * E(X[1] * X[2] ** 2) - n * E(X[1] ** 3)) == 0
    assert normal_form(E(X[3] * X[2] ** 2), [Exchangeable(X)]) == E(X[1] * X[2] ** 2)


def test_a_kink_is_not_differentiated():
    assert normal_form(D(E(Abs(gibbs(x))), r)).has(D)


def test_a_sample_needs_a_bracket():
    with pytest.raises(InputError, match="outside every Gibbs bracket"):
        normal_form(E(x * X))


@pytest.mark.parametrize("huge", [E(gibbs(x + X) ** 1000), sum(gibbs(x**power) for power in range(1, 60)) ** 9])
def test_a_huge_expression_is_refused(huge):
    with pytest.raises(TooLarge):
        normal_form(huge)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Channel(r, X, Z), "only the sample"),
        (lambda: Channel(X**2, x, Z), "must be known"),
        (lambda: Channel(r, x[i] * x[j] ** 2, Z[i, j]), "symmetric"),
        (lambda: Channel(r, x[i] ** 2, Z[i, i]), "distinct symbols"),
        (lambda: Posterior([Channel(r, x, Z), Channel(s, x**2, Noise("Z"))]), "noise of its own"),
    ],
)
def test_a_channel_that_the_rules_do_not_cover_is_refused(build, cause):
    with pytest.raises(ValueError, match=cause):
        build()
