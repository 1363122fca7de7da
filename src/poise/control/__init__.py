"""Linearisation and analysis, and the classical controllers that follow from them."""
