"""The examples in the docs are run as they stand.

A `pycon` block is a doctest. A `python` block is executed, or saved if its first line is `# name.py`, and
any block marked `title="name"` is saved too. In a `console` block each `$ rankone` line is run and its
output matched, with `...` for anything and `# exit 1` for its status.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', page.read_text(encoding="utf-8"), re.S | re.M)


def run_session(text, rankone):
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        program, *arguments = shlex.split(command.replace("\\\n", " "), comments=True)
        status = re.search(r"# exit (\d)", command)
        result = rankone(*arguments)
        assert (program, result.status) == ("rankone", int(status[1]) if status else 0), (command, result)
        printed = result.out + result.err
        assert doctest.OutputChecker().check_output(expected or "...", printed, FLAGS), f"{command}\n{printed}"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples(page, rankone, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    names = {"__name__": "__main__"}
    for language, title, text in blocks(page):
        if saved := title or "".join(re.findall(r"\A# (\w+\.py)\n", text)):
            Path(saved).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, names)
        elif language == "console":
            run_session(text, rankone)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            report = []
            failed, _ = doctest.DocTestRunner(optionflags=FLAGS).run(example, out=report.append, clear_globs=False)
            assert not failed, "".join(report)
            names = example.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
