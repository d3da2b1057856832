"""Fast solvers in float64."""
