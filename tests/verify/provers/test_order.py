import sympy as sp

from rankone.verify.provers.problem import Problem


def test_hypotheses_reach_the_search_in_an_order_that_hashing_does_not_decide():
    hypotheses = [symbol > 1 for symbol in sp.symbols("a:j", real=True)]
    context = Problem.of(sp.true, [], []).context().assuming(sp.And(*reversed(hypotheses)))
    assert list(context.premises) == hypotheses
