"""Learners that plan on a model, given or learned."""
