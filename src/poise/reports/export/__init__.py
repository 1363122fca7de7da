"""A table for use outside Python."""
