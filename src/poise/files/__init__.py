"""Users' files: reading them with clear errors, and writing without ever losing one."""
