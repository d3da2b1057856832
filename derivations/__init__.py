"""What the papers say: statements and their steps, as SymPy objects."""

from .claims import Cited, Claim, Definition, Entry, Erratum, Parts

__all__ = ["Cited", "Claim", "Definition", "Entry", "Erratum", "Parts"]
