"""Gymnasium, inward and outward."""
