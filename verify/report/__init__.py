"""A ledger as one self-contained web page."""

from .page import card, render, table

__all__ = ["card", "render", "table"]
