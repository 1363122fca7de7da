"""A disease spreads among 50 farms, and each infected farm loses its herd after a week. Limits on
moving animals slow the spread but cost money (after the Reed-Frost model; Abbey, 1952)."""

import poise

SPREAD = {"open": 0.05, "checks": 0.03, "standstill": 0.01}  # weekly chance, from farm to farm
WEEKLY_COST = {"open": 0, "checks": 400_000, "standstill": 2_000_000}
HERD_COST = 500_000


def step(state, measure, rng):
    healthy, infected = state
    risk = 1 - (1 - SPREAD[measure]) ** infected
    cases = int(rng.binomial(healthy, risk))
    return (healthy - cases, cases), -WEEKLY_COST[measure] - HERD_COST * cases, cases == 0


task = poise.Problem(step, start=(50, 3), actions=list(SPREAD), max_steps=60)
