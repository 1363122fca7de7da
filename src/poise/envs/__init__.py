"""The `Env` protocol, its wrappers, and the environments that several domains share."""
