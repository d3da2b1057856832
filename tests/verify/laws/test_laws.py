"""Every law in verify/laws holds, wherever it is written."""

import pkgutil
from importlib import import_module

import pytest

from rankone.verify import laws

LAWS = {
    law.id: law
    for module in pkgutil.iter_modules(laws.__path__)
    for law in vars(import_module(f"{laws.__name__}.{module.name}")).values()
    if isinstance(law, laws.Law)
}


@pytest.mark.parametrize("name", LAWS)
def test_the_law_holds(name):
    LAWS[name].check(seed=1)  # `rankone verify` takes seed 0
