"""The words that statements are written in, beyond those of SymPy."""
