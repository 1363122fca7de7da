"""A worker with an uncertain wage chooses how much to spend each year, and retires at 65 on a
small pension. Each extra unit spent adds less happiness (after Modigliani and Brumberg, 1954)."""

import math

import poise

MOST_CASH = 100


def budgets(state):
    _, cash = state
    return range(1, min(cash, 50) + 1)


def step(state, spending, rng):
    age, cash = state
    income = int(rng.choice([4, 12, 18], p=[0.1, 0.6, 0.3])) if age < 65 else 3
    cash = min(round(1.03 * (cash - spending)) + income, MOST_CASH)
    return (age + 1, cash), math.log(spending), age == 79


task = poise.Problem(step, start=(25, 12), actions=budgets, max_steps=55)
