"""Move a tower of seven discs to the last of three pegs, never putting a disc on a smaller one
(Lucas, 1883). The state names the peg of each disc, smallest first, and every move costs 1."""

from itertools import permutations

import poise

DISCS = 7


def top(pegs, peg):
    return pegs.index(peg) if peg in pegs else DISCS


def moves(pegs):
    return [(a, b) for a, b in permutations("ABC", 2) if top(pegs, a) < top(pegs, b)]


def step(pegs, move, rng):
    source, target = move
    pegs = pegs.replace(source, target, 1)
    return pegs, -1, pegs == "C" * DISCS


task = poise.Problem(step, start="A" * DISCS, actions=moves, max_steps=1000)
