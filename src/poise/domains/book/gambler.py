"""A gambler bets on a coin that lands heads 40% of the time, until she has 100 dollars or none."""

from numpy.random import Generator

from poise.domains.problem.domain import Problem

GOAL = 100


def stakes(capital: int) -> range:
    return range(1, min(capital, GOAL - capital) + 1)


def step(capital: int, stake: int, rng: Generator) -> tuple[int, int, bool]:
    capital += stake if rng.random() < 0.4 else -stake
    return capital, 1 if capital == GOAL else 0, capital in (0, GOAL)


gambler = Problem(step, start=50, actions=stakes, name="gambler", discount=1)
