"""A stand of trees grows older each year unless it burns or is cut. Cutting pays a little now,
while an old forest pays more for as long as it stands (after Chades and others, 2014)."""

import poise

OLDEST = 9


def step(age, action, rng):
    if action == "cut":
        return 0, 2 if age == OLDEST else min(age, 1), False
    reward = 4 if age == OLDEST else 0
    if rng.random() < 0.1:  # fire
        return 0, reward, False
    return min(age + 1, OLDEST), reward, False


task = poise.Problem(step, start=0, actions=["wait", "cut"], max_steps=1000)
