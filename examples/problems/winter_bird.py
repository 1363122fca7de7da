"""A small bird must live through 60 winter days, and richer feeding places have more hawks. Fat
guards against cold nights but slows its escape (after Mangel and Clark, 1988)."""

import poise

DAYS, MAX_FAT = 60, 20
PLACES = {  # the chance of finding food, the fat it gives, and the chance of a lean bird's capture
    "roost": (0.0, 0, 0.0),
    "hedge": (0.6, 3, 0.001),
    "field": (0.7, 5, 0.008),
}


def step(state, place, rng):
    day, fat = state
    chance, meal, danger = PLACES[place]
    if rng.random() < danger * (1 + fat / MAX_FAT):
        return state, 0, True
    if rng.random() < chance:
        fat = min(fat + meal, MAX_FAT)
    fat -= int(rng.choice([1, 2, 4], p=[0.3, 0.5, 0.2]))  # a mild, cold or freezing night
    spring = day + 1 == DAYS
    return (day + 1, max(fat, 0)), int(spring and fat > 0), spring or fat <= 0


task = poise.Problem(step, start=(0, 10), actions=list(PLACES), max_steps=DAYS)
