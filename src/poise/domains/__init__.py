"""A folder for each kind of problem: its settings, readers, facts and meaning of success."""
