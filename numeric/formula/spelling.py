"""How people write formulas by hand: Unicode signs, bars, and products with no sign at all."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence

from lark import Token

from ..errors import InputError

_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*", "∗": "*", "÷": "/", "⁄": "/", "∆": "Δ", "∧": " and "}
    | {"≤": "<=", "≥": ">=", "⩽": "<=", "⩾": ">=", "≠": "!="}
)
_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᵈⁱʲᵏᵐⁿᵖʳˢᵗˣʸ]+")
_SUBSCRIPT = re.compile("[₀₁₂₃₄₅₆₇₈₉ₐᵢⱼₖₘₙₚᵣₛₜₓ]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")

_SMALL = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξοπρστυφχψω"
}
_GREEK = _SMALL | {letter.upper(): name.title() for letter, name in _SMALL.items()}
_USUALLY_FUNCTIONS = {"f", "g", "h", "F", "G", "H", "phi", "psi", "Phi", "Psi"}

_OPENERS = {"_LPAR", "_LSQB"}
_STARTS = {"NUMBER", "NAME", "FUNCTION", "_ROOT", "_OPEN_BAR", "_LBRACE", *_OPENERS}
_ENDS = {"NUMBER", "NAME", "_BANG", "_CLOSE_BAR", "_RPAR", "_RSQB", "_RBRACE"}


def plain(text: str) -> str:
    """`text` in ASCII signs, with x² as x^(2) and ρₛ as ρ_s."""
    if mixed := re.search(rf"[0-9]\s*{_VULGAR_FRACTION.pattern}", text):
        raise InputError(f"{mixed[0]} could be a sum or a product: write it with + or *")
    text = _SUPERSCRIPT.sub(r"^(\g<0>)", text)
    text = _SUBSCRIPT.sub(r"_\g<0> ", text)
    text = _VULGAR_FRACTION.sub(r"(\g<0>)", text)
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)


def spelt_out(name: str) -> str:
    return _GREEK.get(name[0], name[0]) + name[1:]


def explicit(
    tokens: Sequence[Token], functions: Collection[str], symbols: Collection[str], notes: list[str]
) -> Iterator[Token]:
    """The tokens with functions told from factors, bars paired, and a sign in every product."""
    open_bars = 0
    before = previous = Token("START", "")
    for token in _named(tokens, functions, symbols, notes):
        if token.type == "BAR":
            closes = open_bars > 0 and previous.type in _ENDS
            open_bars += -1 if closes else 1
            token = token.update("_CLOSE_BAR" if closes else "_OPEN_BAR")
        if previous.type in _ENDS and token.type in _STARTS:
            if token.type == "NUMBER" and previous.type in {"NUMBER", "NAME"}:
                raise InputError(f"an operator is missing between {previous} and {token}")
            if before.type in {"_POWER", "_ROOT"} and token.type == "NAME" and previous.end_pos == token.start_pos:
                notes.append(f"in {before}{previous}{token}, only {previous} is read as under the {before}")
            yield token.update("BESIDE", "")
        yield token
        before, previous = previous, token


def _named(
    tokens: Sequence[Token], functions: Collection[str], symbols: Collection[str], notes: list[str]
) -> Iterator[Token]:
    pairs = list(zip(tokens, [*tokens[1:], Token("END", "")], strict=False))
    written = [(spelt_out(token), after.type in _OPENERS) for token, after in pairs if token.type == "NAME"]
    known = {*symbols, *(name for name, _ in written)}
    values = {*symbols, *(name for name, bracket in written if not bracket)}

    for token, after in pairs:
        if token.type != "NAME":
            yield token
            continue
        name, bracket = spelt_out(token), after.type in _OPENERS
        is_letter = len(stem := re.split("[_0-9]", name)[0]) == 1 or stem in _GREEK.values()
        if name in functions and bracket:
            yield token.update("FUNCTION", name)
        elif name in functions and not is_letter and after.type == "_POWER":
            raise InputError(f"a power of {name} goes after its argument, as in {name}(x)^2")
        elif name in functions and not is_letter:
            raise InputError(f"{name} needs its argument in brackets, as in {name}(x)")
        elif not is_letter and name not in symbols and name.isalpha() and set(name) <= known:
            notes.append(f"{name} is read as the product {'*'.join(name)}")
            yield from (token.update(value=letter) for letter in name)
        elif bracket and name not in values and (name in _USUALLY_FUNCTIONS or not is_letter):
            choices = ", ".join(sorted(functions))
            raise InputError(f"{name} is not a known function ({choices}); for a product write {name}*(...)")
        else:
            if bracket and token.end_pos == after.start_pos:
                notes.append(f"{name}(...) is read as a product, not as a function")
            elif not is_letter and len(name) <= 3 and name not in symbols and set(name) & known:
                notes.append(f"{name} is read as one symbol, not as a product")
            yield token.update(value=name)
