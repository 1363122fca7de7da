"""The public functions, the `Run`, and the registry of learners."""
