"""A gambler bets on a coin that lands heads 40% of the time, until she has 100 dollars or none.
Only reaching 100 is rewarded (Sutton and Barto, 2018, example 4.3)."""

import poise

GOAL = 100


def stakes(capital):
    return range(1, min(capital, GOAL - capital) + 1)


def step(capital, stake, rng):
    capital += stake if rng.random() < 0.4 else -stake
    return capital, 1 if capital == GOAL else 0, capital in (0, GOAL)


task = poise.Problem(step, start=50, actions=stakes, max_steps=1000)
