"""From a real rig's log to its numbers."""
