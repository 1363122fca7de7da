"""Mazes and balancing problems. Each declares its settings, presets, trials and shapes."""
