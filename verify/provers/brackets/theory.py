"""The bracket calculus, as the prover sees it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any

import sympy as sp

from ....derivations.language import ForAll, relation
from ....derivations.language.brackets import Bounded, Bracket, Exchangeable, Expectation, LogPartition
from ....derivations.language.layers import Generated, Partial
from ....derivations.language.variables import Coupling, Variable
from ..theory import Case, Theory, Unsupported
from .cases import cases, is_exchangeable, largest
from .dependence import dependence
from .derivatives import differentiate
from .errors import NotDifferentiable, TooLarge, Unevaluable
from .normal import normal_form

NODES = (Expectation, Bracket, LogPartition, Partial, Variable, sp.KroneckerDelta)
HYPOTHESES = (Bounded, Exchangeable, Generated)


@contextmanager
def _without_verdict() -> Iterator[None]:
    try:
        yield
    except (TooLarge, NotDifferentiable, Unevaluable) as reason:
        raise Unsupported(str(reason)) from None


class Brackets(Theory):
    name = "the bracket calculus"

    def owns(self, node: Any) -> bool:
        return isinstance(node, (*NODES, *HYPOTHESES)) or (isinstance(node, sp.Sum) and node.has(*NODES))

    def normalise(self, node: Any, hypotheses: Sequence[Any]) -> Any:
        with _without_verdict():
            return normal_form(node, hypotheses)

    def derivative(self, node: Any, variable: Any) -> Any:
        with _without_verdict():
            return normal_form(differentiate(normal_form(node), variable))

    def conditions(self, node: Any) -> Iterable[Any]:
        from ..domain import conditions

        if isinstance(node, Partial):
            yield from conditions(node.body)
        for channel in node.model.channels if isinstance(node, Bracket | LogPartition) else ():
            sites = channel.noise.indices
            snr, feature = channel.snr(*sites), channel.feature(*sites)
            for condition in (*conditions(snr), relation(snr, ">=", 0), *conditions(feature)):
                if dependence(condition).random:
                    raise Unsupported(f"the channel's input {feature} need not be defined")
                for site in set(sites) & condition.free_symbols:
                    condition = ForAll(condition, site, 1, channel.size)
                yield condition

    def facts(self, node: Any) -> Iterable[Any]:
        return [relation(node, ">=", 0)] if isinstance(node, Coupling) else []

    def cases(self, nodes: Sequence[Any], hypotheses: Sequence[Any], random: Random) -> Iterable[Case]:
        return () if any(isinstance(part, Generated) for part in hypotheses) else cases(nodes, hypotheses, random)

    def enclose(self, node: Any, case: Case, digits: int) -> Any:
        from .brute_force import enclose

        with _without_verdict():
            return enclose(node, case, digits)

    def estimate(self, node: Any, case: Case) -> tuple[float, float]:
        from .brute_force import estimate

        with _without_verdict():
            return estimate(node, case)

    def holds(self, hypothesis: Any, case: Case) -> bool:
        if isinstance(hypothesis, Generated):
            raise Unsupported("no finite law has Gaussian weights")
        try:
            if isinstance(hypothesis, Exchangeable):
                return is_exchangeable(hypothesis.args[0], case)
            signal, bound = hypothesis.args
            return bool(largest(signal, case) <= bound.xreplace(dict(case)))
        except (KeyError, TypeError):
            raise Unsupported(f"the case does not settle whether {hypothesis}") from None
