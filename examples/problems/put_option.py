"""The holder of an American put may sell a share for 40 dollars at any time within a year.
The share's price moves on a binomial tree (Cox, Ross and Rubinstein, 1979)."""

import math

import poise

SPOT, STRIKE, RATE, VOLATILITY, PERIODS = 36, 40, 0.06, 0.2, 50
UP, GROWTH = math.exp(VOLATILITY / math.sqrt(PERIODS)), math.exp(RATE / PERIODS)
CHANCE_UP = (GROWTH - 1 / UP) / (UP - 1 / UP)


def step(state, action, rng):
    period, level = state
    if action == "exercise" or period == PERIODS:
        return state, max(STRIKE - SPOT * UP**level, 0) / GROWTH**period, True
    return (period + 1, level + 1 if rng.random() < CHANCE_UP else level - 1), 0, False


task = poise.Problem(step, start=(0, 0), actions=["hold", "exercise"], max_steps=PERIODS + 1)
