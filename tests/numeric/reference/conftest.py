import pytest
from mpmath import mp


@pytest.fixture(autouse=True)
def wide():
    """Comparisons need more digits than the values that they compare."""
    with mp.workdps(130):
        yield
