import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FLOAT_SOLVERS = ("numeric.float64", "numeric.generative")


def imports(package):
    """Pairs of a file of `package` and a dotted name that it imports, inside functions too."""
    files = sorted(ROOT.joinpath(*package.split(".")).rglob("*.py"))
    assert files
    for path in files:
        home = ".".join(["rankone", *path.parent.relative_to(ROOT).parts])
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), home)
                yield from ((path, f"{module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("derivations", ["numeric", "verify"]),
        ("numeric", ["derivations", "verify"]),
        ("numeric.reference", FLOAT_SOLVERS),
        *((solver, ["numeric.reference", "numeric.certified"]) for solver in FLOAT_SOLVERS),
    ],
)
def test_what_is_compared_shares_no_code(package, forbidden):
    prefixes = tuple(f"rankone.{name}." for name in forbidden)
    assert [(path.name, name) for path, name in imports(package) if f"{name}.".startswith(prefixes)] == []


@pytest.mark.parametrize("arguments", ["--help", "solve --prior bernoulli:0.02 --order 2 --snr 900"])
def test_quick_commands_import_nothing_heavy(arguments):
    program = (
        f"import sys, rankone.verify.cli.main as cli; assert not cli.run({arguments.split()}); print(*sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"sympy", "matplotlib", "hypothesis", "z3", "scipy.stats"} & set(output.split())
