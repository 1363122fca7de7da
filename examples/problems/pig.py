"""Roll a die to add to this turn's points, or hold to bank them; a 1 loses them and ends the turn.
Reach 100 in as few turns as possible (solitaire Pig, after Neller and Presser, 2004)."""

import poise

GOAL = 100


def step(state, action, rng):
    banked, points = state
    if action == "hold":
        return (banked + points, 0), -1, False
    roll = int(rng.integers(1, 7))
    if roll == 1:
        return (banked, 0), -1, False
    won = banked + points + roll >= GOAL
    return (banked, points + roll), -1 if won else 0, won


task = poise.Problem(step, start=(0, 0), actions=["roll", "hold"], max_steps=1000)
