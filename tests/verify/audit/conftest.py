import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

GALLERY = Path(__file__).parents[3] / "docs" / "examples" / "gallery.py"


@pytest.fixture(scope="session")
def gallery():
    return SimpleNamespace(path=GALLERY, **runpy.run_path(str(GALLERY)))


@pytest.fixture
def brief(monkeypatch):
    """A thinner search, for tests that are not about the search."""
    monkeypatch.setattr("rankone.verify.audit.stages.SEARCH_CASES", 10)
    monkeypatch.setattr("rankone.verify.audit.stages.LAW_CASES", 2)
    monkeypatch.setattr("rankone.verify.audit.probing._FILL_LEVELS", 4)
