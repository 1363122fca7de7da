"""From shapes to pixels or text."""
