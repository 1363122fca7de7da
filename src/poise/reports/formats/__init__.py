"""A report as files: a page, Word, LaTeX, figures and numbers."""
