"""Statements for a reader: as text that could be typed, and as LaTeX."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter
from sympy.printing.printer import Printer
from sympy.printing.str import StrPrinter

from ...derivations import Cited, Entry, Erratum
from ...derivations.language import Posterior
from ...derivations.language.brackets import Bracket, Expectation, Named
from ...derivations.language.remainders import Remainder
from ..outcome import Step


class _Remembering(Printer):
    """The lines of a proof share most of their terms, and putting a long sum in order is slow."""

    def _print(self, expr: Any, **kwargs: Any) -> str:
        is_plain = isinstance(expr, sp.Basic) and expr.args and not kwargs
        return self._remembered(expr) if is_plain else super()._print(expr, **kwargs)

    @cached_property
    def _remembered(self) -> Callable[[Any], str]:
        return lru_cache(maxsize=20_000)(super()._print)


class _Text(_Remembering, StrPrinter):
    def _print_Relational(self, expr: Any) -> str:
        return f"{self._print(expr.lhs)} {expr.rel_op.replace('==', '=')} {self._print(expr.rhs)}"

    def _joined(self, word: str, statement: Any) -> str:
        compound = sp.And | sp.Or | sp.Implies | sp.Equivalent
        parts = (
            f"({self._print(part)})" if isinstance(part, compound) else self._print(part) for part in statement.args
        )
        return f" {word} ".join(parts)

    def _print_And(self, expr: Any) -> str:
        return self._joined("and", expr)

    def _print_Or(self, expr: Any) -> str:
        return self._joined("or", expr)

    def _print_Equivalent(self, expr: Any) -> str:
        return self._joined("exactly when", expr)

    def _print_Implies(self, expr: Any) -> str:
        return "if " + self._joined("then", expr)

    def _print_Not(self, expr: Any) -> str:
        return f"not ({self._print(expr.args[0])})"

    def _print_Dummy(self, expr: Any) -> str:
        return expr.name

    def _print_Abs(self, expr: Any) -> str:
        return f"|{self._print(expr.args[0])}|"

    def _print_Exp1(self, expr: Any) -> Any:
        return "exp(1)"

    def _print_Lambda(self, obj: Any) -> str:
        inputs = ", ".join(map(self._print, obj.variables))
        return f"({inputs} -> {self._print(obj.expr)})" if inputs else self._print(obj.expr)

    def _print_ComplexRootOf(self, expr: Any) -> Any:
        return f"(the root of {self._print(expr.expr)} near {expr.evalf(12)})"


class _Latex(_Remembering, LatexPrinter):
    def _deal_with_super_sub(self, string: str, style: str = "plain") -> str:
        """A name may have several words, as `q^T Lambda q` has, and a prime on a Greek letter."""
        single = super()._deal_with_super_sub
        words = string.split() if "{" not in string else [string]
        name = " ".join(single(bare := word.rstrip("'"), style) + word[len(bare) :] for word in words)
        return re.sub(r"(?<![\\A-Za-z])[A-Za-z]{2,}", r"\\mathrm{\g<0>}", name)

    def _needs_brackets(self, expr: Any) -> bool:
        return expr.is_Relational or super()._needs_brackets(expr)

    def _needs_mul_brackets(self, expr: Any, first: bool = False, last: bool = False) -> bool:
        # SymPy closes off any factor with a sum somewhere in it; these are closed already.
        is_closed = isinstance(expr.as_base_exp()[0], Bracket | Expectation | Named)
        return not is_closed and super()._needs_mul_brackets(expr, first, last)


_TEXT, _LATEX = _Text({"order": "lex"}), _Latex({"ln_notation": True})


def text(expression: Any) -> str:
    return _TEXT.doprint(expression).replace("**", "^")


def latex(expression: Any) -> str:
    return _LATEX.doprint(expression)


def shown(words: str, expression: Any) -> Step:
    return Step(words, expression) if isinstance(expression, str) else Step(words, text(expression), latex(expression))


def describe(entry: Entry) -> list[Step]:
    """The statement of an entry and its hypotheses, each with a label, from the very objects that are checked."""
    statement = entry.printed if isinstance(entry, Erratum) else getattr(entry, "statement", None)
    if statement is None:
        return []
    given = [hypothesis for hypothesis in getattr(entry, "given", ()) if hypothesis != sp.true]
    lines = [shown("printed" if isinstance(entry, Erratum) else "statement", statement)]
    lines += [shown("given", hypothesis) for hypothesis in given]
    if isinstance(statement, sp.Basic) and hasattr(entry, "given"):
        whole = sp.Tuple(statement, *given)
        if ranges := list(_ranges(whole)):
            lines.append(
                Step("for", ", ".join(line.text for line in ranges), r",\ ".join(line.latex for line in ranges))
            )
        remainders = sorted(whole.atoms(Remainder), key=sp.default_sort_key)
        lines += [shown("where", sp.Le(sp.Abs(r, evaluate=False), r.bound, evaluate=False)) for r in remainders]
    if isinstance(statement, sp.Basic):
        lines += [shown("with", name.definition) for name in _abbreviations(sp.Tuple(statement, *given))]
    return lines + ([Step("source", entry.source)] if isinstance(entry, Cited) else [])


def _abbreviations(whole: Any) -> list[Named]:
    """The names that a reader sees and that the statement does not itself define, one use of each."""
    names: dict[Any, Named] = {}
    spelt_out = {part.lhs.label for part in whole.atoms(sp.Eq) if part == getattr(part.lhs, "definition", None)}
    for node in (walk := sp.preorder_traversal(whole)):
        if isinstance(node, Named | Posterior):
            walk.skip()
        if isinstance(node, Named) and node.label not in spelt_out:
            names.setdefault(node.label.func if node.label.args else node.label, node)
    return list(names.values())


def _ranges(whole: Any) -> Iterator[Step]:
    """The assumptions on the symbols, which are hypotheses like any other."""
    signs = {"positive": sp.Gt, "negative": sp.Lt, "nonnegative": sp.Ge, "nonpositive": sp.Le, "nonzero": sp.Ne}
    for symbol in sorted(whole.free_symbols, key=sp.default_sort_key):
        sign = next((sign for name, sign in signs.items() if getattr(symbol, f"is_{name}")), None)
        line = shown("", sign(symbol, 0, evaluate=False) if sign else symbol)
        if symbol.is_integer:
            yield Step("", f"integer {line.text}", rf"\text{{integer }} {line.latex}")
        elif sign:
            yield line
