"""From a request to the questions of a table, and from those to its rows."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ..arguments import MAX_DIGITS, snr_exact, whole_number
from ..errors import InputError
from ..model import MAX_ORDER, Model
from ..parallel import each
from ..priors import Distribution
from ..priors import prior as read_prior
from ..priors.text import typed
from . import standard
from .answers import answer
from .layout import Row, layout_of
from .storage import MAX_ROWS, Table

DIGITS = 30
ACTIVATION_DIGITS = 20


def table(
    kind: str,
    prior: Any = None,
    order: Any = None,
    activation: Any = None,
    alpha: Any = None,
    snr: Any = None,
    *,
    digits: int | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Table:
    """A table of the kind "channel", "solve", "thresholds" or "critical", over all combinations of the arguments.

    `prior`, `order`, `alpha` and `snr` are each one value or a list. Without a prior the standard ones are taken, and
    without an snr the standard grid. `digits` is 30, or 20 for an activation other than linear.
    `progress(done, total)` is called as the questions are answered.
    """
    inputs = layout_of(kind).inputs
    for name, value in ("order", order), ("activation", activation), ("alpha", alpha), ("snr", snr):
        if value is not None and name not in inputs:
            raise InputError(f"a {kind} table takes no {name}")
    if digits is None:
        digits = DIGITS if activation is None or str(activation).strip().lower() == "linear" else ACTIVATION_DIGITS
    digits = whole_number(digits, "digits", 1, MAX_DIGITS)
    snrs = None if snr is None else [typed(snr_exact(value)) for value in _several(snr, "snr")]

    if kind == "channel":
        priors = standard.CHANNEL_PRIORS if prior is None else _several(prior, "prior")
        subjects = [{"prior": _prior_text(law)} for law in priors]
    else:
        subjects = [_subject(kind, *model) for model in _models(kind, prior, order, activation, alpha)]
    if len(subjects) * len(snrs or "1") > MAX_ROWS:
        raise InputError(f"a table may have at most {MAX_ROWS:,} rows")
    questions = subjects
    if "snr" in inputs:
        questions = [subject | {"snr": point} for subject in subjects for point in snrs or _standard_snrs(subject)]
    questions = list({tuple(question.values()): question for question in questions}.values())

    rows: list[Row] = []
    for done, found in enumerate(each(partial(answer, kind, digits), questions, jobs, scheduler), 1):
        rows += found
        if progress:
            progress(done, len(questions))
    return Table(kind, tuple(rows))


def _several(value: Any, name: str) -> list[Any]:
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str | dict) else [value]
    if not values:
        raise InputError(f"the list of values of {name} is empty")
    return values


def _models(kind: str, prior: Any, order: Any, activation: Any, alpha: Any) -> list[tuple[Any, ...]]:
    if all(value is None for value in (prior, order, activation, alpha)):
        return standard.MODELS[kind]
    if prior is None and kind == "critical":
        raise InputError("name the family of priors, such as bernoulli")
    priors = standard.PRIORS if prior is None else _several(prior, "prior")
    orders, alphas = _several(2 if order is None else order, "order"), _several(alpha, "alpha")
    if len(priors) * len(orders) * len(alphas) > MAX_ROWS:
        raise InputError(f"a table may have at most {MAX_ROWS:,} rows")
    return [(law, power, activation, ratio) for law in priors for power in orders for ratio in alphas]


def _subject(kind: str, prior: Any, order: Any, activation: Any, alpha: Any) -> Row:
    """A model as cells from which it can be built again."""
    if activation is not None and not isinstance(activation, str):
        raise InputError("a table needs the activation as text: a name or a formula")
    if kind == "critical" and not isinstance(prior, str):
        raise InputError("a table needs the family by its name, such as bernoulli")
    if kind != "critical":
        Model(prior, order, activation, alpha)  # refuses a bad model before any work is done
    formula = " ".join((activation or "").split())
    return {
        "prior": prior.strip().lower() if kind == "critical" else _prior_text(prior),
        "order": str(whole_number(order, "the order", 2, MAX_ORDER)),
        "activation": f"({formula})" if formula.startswith(("+", "-")) else formula,  # or a spreadsheet would run it
        "alpha": "" if alpha is None else typed(snr_exact(alpha, "alpha")),
    }


def _prior_text(source: Any) -> str:
    """The law itself, so that a table does not depend on a file."""
    law = read_prior(source)
    if isinstance(law, Distribution):
        raise InputError(f"a table needs a mixture or a uniform prior: SciPy knows {law} in float64 only")
    return str(law)


def _standard_snrs(subject: Row) -> list[str]:
    if "order" not in subject:
        return list(standard.CHANNEL_SNRS)
    model = Model(subject["prior"], int(subject["order"]), subject["activation"] or None, subject["alpha"] or None)
    return [typed(point) for point in standard.snrs_for(model)]
