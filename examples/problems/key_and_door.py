"""A wall with one locked door divides a square hall. A robot must fetch the key, pass the door
and reach the far corner, and is rewarded only when it gets there."""

import poise

SIZE, WALL_COLUMN = 30, 15
KEY, DOOR, GOAL = (25, 4), (8, WALL_COLUMN), (29, 29)
MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def step(state, action, rng):
    here, has_key = state
    row, column = here[0] + MOVES[action][0], here[1] + MOVES[action][1]
    inside = 0 <= row < SIZE and 0 <= column < SIZE
    if inside and (column != WALL_COLUMN or (has_key and (row, column) == DOOR)):
        here = (row, column)
    return (here, has_key or here == KEY), 1 if here == GOAL else 0, here == GOAL


task = poise.Problem(step, start=((0, 0), False), actions=list(MOVES), max_steps=1000)
