import html
import json
import os
import re
import shutil
import subprocess

import pytest
from sympy import Symbol, symbols

from rankone.derivations import Cited, Claim, Erratum
from rankone.derivations.language import equal
from rankone.verify.ledger.runner import verify
from rankone.verify.outcome import Step
from rankone.verify.report.mathml import typeset

MARKUP = '<img src=x onerror="document.title=1"></script>{{ 7*7 }}'
BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def ledger():
    a, b = symbols("a b", real=True)
    odd = Symbol("<b>bold</b>", real=True)
    outside = Cited("mine/outside", "An outside theorem.", MARKUP, MARKUP)
    right = Claim("mine/slip/corrected", "The square.", equal((a + 1) ** 2, a**2 + 2 * a + 1))
    return verify(
        Erratum("mine/slip", "A dropped term.", equal((a + 1) ** 2, a**2 + 1), {a: 1}, right),
        right,
        outside,
        Claim("mine/theorem-1", "A long one.", ((a + b) ** 14).expand() - (a + b) ** 14 >= -1, uses=[right, outside]),
        Claim(f"mine/{MARKUP}", MARKUP, (odd + 1) ** 2 >= 2 * odd, note=MARKUP),
        Claim("mine/wrong", "A false one.", a**2 >= a),
    )


@pytest.fixture(scope="module")
def seen(ledger, tmp_path_factory):
    """What a browser makes of the page, in a frame as wide as a phone."""
    if not BROWSER:
        pytest.skip("needs Chromium")
    folder = tmp_path_factory.mktemp("report")
    probe = """
        const page = document.querySelector("iframe").contentDocument;
        const visible = () => [...page.querySelectorAll("article")].filter((a) => a.offsetHeight).map((a) => a.id);
        const set = (selector, value) => {
          page.querySelector(selector).value = value;
          page.querySelector(selector).dispatchEvent(new Event("input"));
          return visible();
        };
        const links = [...page.querySelectorAll("a")].map((a) => decodeURIComponent(a.getAttribute("href").slice(1)));
        document.body.textContent = JSON.stringify({
          all: visible(),
          overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
          dangling: links.filter((id) => !page.getElementById(id)),
          injected: page.querySelectorAll("img, b").length,
          text: page.body.textContent,
          boxes: [...page.querySelectorAll(".graph a")].map((a) => a.dataset.id),
          sides: [...page.querySelectorAll(".sides > div")].map((side) => Boolean(side.querySelector("math"))),
          byVerdict: set("nav select", "failed"),
          byText: set("nav select", "") && set("nav input", "DROPPED term"),
        });
    """
    frame = (
        f'<iframe style="width: 360px" srcdoc="{html.escape(ledger.html())}" onload="{html.escape(probe)}"></iframe>'
    )
    (folder / "page.html").write_text(f'<meta charset="utf-8">{frame}', encoding="utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={folder / 'profile'}", "--dump-dom"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [BROWSER, *flags, (folder / "page.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.S)[1]))


def test_every_claim_is_shown_and_every_link_has_a_target(seen, ledger):
    assert seen["all"] == [result.id for result in ledger]
    assert seen["dangling"] == []
    assert set(seen["boxes"]) == {"mine/slip", "mine/outside", "mine/theorem-1"}
    assert seen["sides"] == [True, True]


def test_the_filters(seen):
    assert (seen["byVerdict"], seen["byText"]) == (["mine/wrong"], ["mine/slip"])


def test_it_fits_a_phone(seen):
    assert seen["overflow"] == 0


def test_users_text_stays_text(seen):
    assert seen["injected"] == 0
    assert MARKUP in seen["text"]


def test_the_answer_comes_first_and_nothing_is_fetched(ledger):
    page = ledger.html()
    marks = ["1 did not pass", "What the main results rest on", "Takes 1 on trust", "Misprints (1)", "<article"]
    assert sorted(marks, key=page.index) == marks
    assert not re.search(r'(src|href)="(?!#|data:)', page)


@pytest.mark.parametrize("latex", [r"\text{<b>x</b>}", r"\href{javascript:x}{y}", r"\text{&lt;b&gt;}", r"\left( <b>"])
def test_latex_brings_no_markup(latex):
    assert not re.search("<b>|href=", typeset(Step("", "<b>", latex)))


def test_a_notebook_shows_a_ledger_and_a_result(ledger):
    assert ledger.summary in ledger._repr_html_()
    assert "<math" in ledger["mine/slip"]._repr_html_()
    assert "<img" not in ledger._repr_html_()
    assert ledger["mine/wrong"].entry._repr_latex_() == r"$$a^{2} \geq a$$"


def test_the_command_writes_the_page_with_the_papers_figure(rankone, refused, tmp_path):
    assert rankone("verify", "matrix/figure-1", "--html", tmp_path / "report.html").status == 0
    assert "data:image/svg+xml" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "cannot write" in refused("verify", "--html", tmp_path / "missing" / "report.html")
