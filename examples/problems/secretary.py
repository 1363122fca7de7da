"""Interview 50 applicants in random order, hiring or dismissing each on the spot, and knowing only
how each ranks among those seen. The cost is the true rank of the one hired (Lindley, 1961)."""

import poise

APPLICANTS = 50


def choices(state):
    return ["hire", "dismiss"] if state[0] < APPLICANTS else ["hire"]


def step(state, choice, rng):
    seen, rank = state
    if choice == "hire":
        return state, -rank * (APPLICANTS + 1) / (seen + 1), True  # the expected true rank
    return (seen + 1, int(rng.integers(1, seen + 2))), 0, False


task = poise.Problem(step, start=(1, 1), actions=choices, max_steps=APPLICANTS)
