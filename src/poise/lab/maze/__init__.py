"""Mazes and the book's grids: one or two learners or planners on the same task."""
