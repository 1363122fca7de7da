"""All that Poise takes from Numba's private names. `pyproject.toml` caps Numba's version for it."""
