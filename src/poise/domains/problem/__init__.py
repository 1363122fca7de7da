"""A user's own problem, as a Python function: its exact model if that can be found."""
