"""The one learning loop, its state, and the run file."""
