"""Write claims.md and errata.md from a run of the whole ledger: `python docs/ledger.py`."""

import re
from pathlib import Path

from rankone.derivations import Erratum
from rankone.verify import Verdict, verify

PAPERS = {"matrix": "The matrix paper", "tensor": "The tensor paper"}
NUMBERED = re.compile(r"(eq|theorem|proposition|corollary|lemma|definition|figure)-(\d+)")
KINDS = {
    "hypothesis": "Statements that need another hypothesis",
    "gap": "Gaps in a proof",
    "misprint": "Misprints",
}

CLAIMS = """\
# The two papers, item by item

<!-- Written by docs/ledger.py from a run of the ledger. -->

Each numbered item has the id `PAPER/eq-43`, `PAPER/lemma-7` and so on. An item that says several things has the
weakest [verdict](verdicts.md) of its parts. `rankone verify` also lists the parts and the unnumbered claims, and
`rankone show ID` gives a statement with its proof.
"""
TRUSTED = """
## Taken on trust

These are all the `cited` entries, with the theorems and corollaries that rest on each.
"""
ERRATA = """\
# Errata

<!-- Written by docs/ledger.py from a run of the ledger. -->

Each entry is a statement as printed, a counterexample that every run evaluates, and a corrected form with a verdict of
its own. `rankone show ID` prints all three. We read one text version of each paper, so a slip may come from its
conversion to text, or be absent from another version. The claims were entered and compared with the text by language
models; the verdicts are computed.

## Which main results stand

`proved` here means that the deduction from earlier claims, as corrected, and from [what is taken on
trust](claims.md#taken-on-trust) was checked. That includes steps that the matrix paper only sketches. The tensor
paper's theorems are deduced for n/p = α exactly, and where the suprema in (4) are finite. Its Section V is a
conjecture.
"""


def table(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n" + "".join(
        "| " + " | ".join(re.sub(r"([|*<])", r"\\\1", cell) for cell in line) + " |\n" for line in lines
    )


def label(identifier):
    """(43) or Lemma 7, for a numbered item."""
    match = NUMBERED.fullmatch(identifier.partition("/")[2])
    return match and (f"({match[2]})" if match[1] == "eq" else f"{match[1].title()} {match[2]}")


def is_main(identifier):
    return (label(identifier) or "").startswith(("Theorem", "Corollary"))


def verdict(ledger, result):
    corrected = f"; once corrected, {ledger.once_corrected(result.id)}"
    return result.verdict + corrected * (result.verdict is Verdict.ERRATUM)


def ids(identifiers):
    return ", ".join(f"`{identifier}`" for identifier in identifiers)


def claims_page(ledger):
    parts = [CLAIMS]
    for paper, title in PAPERS.items():
        items = [result for result in ledger if result.id.startswith(f"{paper}/") and label(result.id)]
        items.sort(
            key=lambda result: (
                len(label(result.id).split()),
                result.id.rstrip("0123456789"),
                len(result.id),
                result.id,
            )
        )
        groups = {kind: [label(result.id) for result in items if result.verdict is kind] for kind in Verdict}
        rows = [[kind, str(len(labels)), ", ".join(labels)] for kind, labels in groups.items() if labels]
        parts += [f"\n## {title}\n", table(["verdict", "count", "items"], rows)]
    main = {result.id: ledger.rests_on(result.id) for result in ledger if is_main(result.id)}
    rows = [
        [ids([cited.id]), cited.entry.source, ids(name for name, trusted in main.items() if cited in trusted)]
        for cited in ledger
        if cited.outcome.verdict is Verdict.CITED
    ]
    return "".join([*parts, TRUSTED, table(["id", "source", "under"], rows)])


def errata_page(ledger):
    main = [result for result in ledger if is_main(result.id)]
    rows = [[ids([result.id]), result.entry.title, verdict(ledger, result)] for result in main]
    parts = [ERRATA, table(["id", "says", "verdict"], rows)]
    for kind, title in KINDS.items():
        rows = [
            [
                ids([result.id]),
                result.entry.note or result.entry.title,
                ledger.once_corrected(result.id),
                ids(name for name in ledger.touches(result.id) if is_main(name)),
            ]
            for result in ledger
            if isinstance(result.entry, Erratum) and result.entry.kind == kind
        ]
        parts += [f"\n## {title}\n", table(["id", "what is wrong", "corrected form", "main results that use it"], rows)]
    return "".join(parts)


PAGES = {"claims.md": claims_page, "errata.md": errata_page}

if __name__ == "__main__":
    whole = verify()
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(whole), encoding="utf-8")
    print(whole.summary)
