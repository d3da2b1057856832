"""The rows that answer one question, from Arb where it gives a proof and from mpmath elsewhere."""

from functools import cache
from importlib.metadata import version
from typing import Any

import mpmath

from ..certified import decimal_ball
from ..errors import AccuracyError, InputError
from ..family import critical_point
from ..model import Model
from ..priors import prior
from .layout import ESTIMATED, FORMAT_VERSION, LAYOUTS, PROVED, Row, error_of

METHODS = {PROVED: "Arb ball arithmetic", ESTIMATED: "mpmath with convergence checks"}
LIBRARIES = {PROVED: ("rankone", "python-flint"), ESTIMATED: ("rankone", "mpmath", "gmpy2", "python-flint")}


def results(kind: str, question: Row, digits: int, certify: bool) -> list[dict[str, Any]]:
    """The labels and values of each row. A model without any threshold has one row that says so."""
    how: dict[str, Any] = {"digits": digits, "certify": certify}
    if kind == "channel":
        return [vars(prior(question["prior"]).channel(question["snr"], **how))]
    model = question["prior"], int(question["order"]), question["activation"] or None, question["alpha"] or None
    if kind == "critical":
        return [vars(critical_point(*model, **how))]
    if kind == "solve":
        return [vars(Model(*model).solve(question["snr"], **how))]
    found = {name: snrs for name, snrs in vars(Model(*model).thresholds(**how)).items() if isinstance(snrs, list)}
    return [{"threshold": name, "snr": snr} for name in found for snr in found[name]] or [{"threshold": "none"}]


def answer(kind: str, digits: int, question: Row) -> list[Row]:
    try:
        bound, found = PROVED, results(kind, question, digits, certify=True)
    except (InputError, AccuracyError):  # beyond the certificates; a bad question is refused again below
        try:
            bound, found = ESTIMATED, results(kind, question, digits, certify=False)
        except AccuracyError as error:
            raise AccuracyError(f"{describe(question)}: {error}") from None
    layout = LAYOUTS[kind]
    provenance = {
        "digits": str(digits),
        "bound": bound,
        "method": METHODS[bound],
        "versions": _versions(bound),
        "table": kind,
        "format_version": str(FORMAT_VERSION),
    }
    rows = []
    for result in found:
        row = question | {label: result[label] for label in layout.labels}
        for name in layout.values:
            row[name], row[error_of(name)] = _cells(result.get(name), digits, bound)
        rows.append(row | provenance)
    return rows


def describe(question: Row) -> str:
    return ", ".join(text[:70] if name == "prior" else f"{name} {text[:70]}" for name, text in question.items() if text)


def _cells(value: Any, digits: int, bound: str) -> tuple[str, str]:
    """A value and its error. That of an estimate is one unit in the last place."""
    if value is None:
        return "", ""
    if bound == PROVED:
        ball = decimal_ball(value)
        return ball["mid"], ball["rad"]
    if not value:
        return "0", "0"
    text = str(mpmath.nstr(value, digits, strip_zeros=False, min_fixed=-5, max_fixed=digits))
    figures, _, exponent = text.partition("e")
    return text, f"1e{int(exponent or 0) - len(figures.partition('.')[2])}"


@cache
def _versions(bound: str) -> str:
    return " ".join(f"{library}-{version(library)}" for library in LIBRARIES[bound])
