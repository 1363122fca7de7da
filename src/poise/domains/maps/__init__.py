"""Grids of cells: their files, their geometry and their pictures."""
