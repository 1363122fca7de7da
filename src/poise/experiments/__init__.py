"""Studies: many runs, and one report."""
