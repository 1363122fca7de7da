"""From a state to the table entries that hold its values."""
