"""The limit theorems, held against the systems that they describe at finite size."""
