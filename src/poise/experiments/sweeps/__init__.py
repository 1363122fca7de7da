"""Sweeps: many configurations, each on many seeds."""
