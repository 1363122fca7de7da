"""Pressing a lamp on a board of three rows and four columns flips it and its neighbours. All the
lamps start lit, and the only reward is for putting them all out within 50 presses."""

import poise

LAMPS = [(row, column) for row in range(3) for column in range(4)]


def step(lit, press, rng):
    row, column = press
    lit = tuple(
        on != (abs(r - row) + abs(c - column) <= 1) for (r, c), on in zip(LAMPS, lit, strict=True)
    )
    dark = not any(lit)
    return lit, int(dark), dark


task = poise.Problem(step, start=(True,) * len(LAMPS), actions=LAMPS, max_steps=50)
