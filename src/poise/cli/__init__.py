"""The command: a thin layer over the Python functions. Heavy imports wait until they are used."""
