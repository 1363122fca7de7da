"""Judging what was learned: greedy policies, scores and trials."""
