"""The reader of typed formulas: text to a syntax tree, and a tree to a value in any arithmetic.

Nothing that is typed is ever run as code.
"""

from .reader import Reading, read
from .tree import Apply, Name, Node, Number, evaluate, is_call, names, names_under, walk
from .writing import written

__all__ = [
    "Apply",
    "Name",
    "Node",
    "Number",
    "Reading",
    "evaluate",
    "is_call",
    "names",
    "names_under",
    "read",
    "walk",
    "written",
]
