"""Animations, plots and pages."""
