"""A van leaves the depot, calls once at each of ten customers and returns. The reward is minus
the distance driven, so the best policy solves a travelling salesman problem."""

import math

import poise

DEPOT = (0, 0)
CUSTOMERS = [(2, 9), (-4, 6), (7, 3), (5, -6), (-8, -2), (1, 4), (9, 8), (-3, -7), (-6, 10), (4, 1)]


def stops(state):
    _, waiting = state
    return sorted(waiting) or [DEPOT]


def step(state, stop, rng):
    here, waiting = state
    return (stop, waiting - {stop}), -math.dist(here, stop), stop == DEPOT


task = poise.Problem(step, start=(DEPOT, frozenset(CUSTOMERS)), actions=stops, max_steps=11)
