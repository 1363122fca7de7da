"""From a task's facts and a learner's traits to settings."""
