"""Tables of reference values, for testing solvers in any language. docs/references.md describes the format."""

from .checking import check
from .layout import KINDS
from .making import table
from .storage import Table, read, stored

__all__ = ["KINDS", "Table", "check", "read", "stored", "table"]
