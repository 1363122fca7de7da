"""The plants. Each file has one's equations, settings and picture; the rest follows from those."""
