"""Q tables as files: the answer keys that Poise writes, and the tables that people bring."""
