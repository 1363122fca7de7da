"""Mazes: their maps, moves, presets and pictures."""
