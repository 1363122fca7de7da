"""The tasks of Sutton and Barto (2018). Most are a `Problem`, as a user would write one."""
