"""Claims that are tested by running the numerical code."""
