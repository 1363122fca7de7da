"""Pendulums: a learned controller, a classical one and the player, side by side."""
