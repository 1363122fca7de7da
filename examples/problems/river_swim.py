"""A swimmer can drift left to a small, sure reward, or fight the current towards a large one at
the far right of the river (Strehl and Littman, 2008)."""

import poise

LAST = 5


def step(place, action, rng):
    if action == "left":
        return max(place - 1, 0), 5 if place == 0 else 0, False
    if place == LAST:
        return (LAST, 10_000, False) if rng.random() < 0.3 else (LAST - 1, 0, False)
    move = int(rng.choice([-1, 0, 1], p=[0.1, 0.6, 0.3]))
    return max(place + move, 0), 0, False


task = poise.Problem(
    step, start=lambda rng: int(rng.integers(1, 3)), actions=["left", "right"], max_steps=1000
)
