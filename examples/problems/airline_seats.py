"""An airline sets a fare each day for a flight that leaves in 60 days. Higher fares put people
off, but late bookers will pay more (after Gallego and van Ryzin, 1994)."""

import math

import poise

DAYS, SEATS = 60, 50


def step(state, fare, rng):
    days_left, seats = state
    typical_budget = 300 if days_left <= 10 else 150
    buyers = int(rng.binomial(5, math.exp(-fare / typical_budget)))
    sold = min(buyers, seats)
    return (days_left - 1, seats - sold), fare * sold, days_left == 1 or sold == seats


task = poise.Problem(step, start=(DAYS, SEATS), actions=range(50, 650, 50), max_steps=DAYS)
