"""Anybody's solver, as a function or a table, held to our references and laws."""

from .calls import assert_accurate, assert_close, audit
from .report import Finding, GoodRange, Report

__all__ = ["Finding", "GoodRange", "Report", "assert_accurate", "assert_close", "audit"]
