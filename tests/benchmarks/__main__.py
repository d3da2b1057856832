"""`python tests/benchmarks [NAME]...` prints each feature's time and error beside its baseline's, as Markdown."""

import sys
from importlib import import_module
from pathlib import Path


def duration(seconds):
    if seconds is None:
        return ""
    unit, size = next(pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 0)) if seconds >= pair[1])
    return f"{seconds / (size or 1e-6):,.{0 if seconds >= 100 * (size or 1e-6) else 1}f} {unit}"


def error(value):
    return "" if value is None else f"{value:.0e}" if value else "0"


def line(row):
    ratio = row.baseline_seconds and row.baseline_seconds / row.seconds
    cells = (
        row.job,
        duration(row.seconds),
        error(row.error),
        duration(row.baseline_seconds),
        error(row.baseline_error),
        f"{ratio:,.{0 if ratio >= 10 else 1}f}" if ratio else "",
        "" if row.target is None else f"{row.target:,g}" + (" (missed)" if ratio < row.target else ""),
    )
    return "| " + " | ".join(cells) + " |"


if __name__ == "__main__":
    names = [path.stem.removeprefix("bench_") for path in sorted(Path(__file__).parent.glob("bench_*.py"))]
    if unknown := set(sys.argv[1:]) - set(names):
        sys.exit(f"no benchmark named {', '.join(unknown)}; there are {', '.join(names)}")
    for name in sys.argv[1:] or names:
        print(f"\n### {name}\n\n| job | time | error | baseline | its error | ratio | aim |\n|---|{'--:|' * 6}")
        for row in import_module(f"bench_{name}").rows():
            print(line(row), flush=True)
