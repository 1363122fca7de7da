"""Tasks with numbered states and a known model."""
