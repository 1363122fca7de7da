"""Balancing a plant: what all rigs share, and a file for each."""
