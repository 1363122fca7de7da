"""A doctor picks a daily dose for 30 days. The drug helps only at a high enough level in the blood
and harms above a higher one; rewards are years of healthy life gained, about 0.001 a day."""

import poise

DAYS, EFFECTIVE, TOXIC, HIGHEST = 30, 15, 30, 50  # levels in mg per litre


def step(state, dose, rng):
    day, level = state
    remaining = rng.choice([0.6, 0.7, 0.8], p=[0.25, 0.5, 0.25])
    absorbed = dose / 25 if rng.random() < 0.9 else 0  # some doses are forgotten
    level = min(round(remaining * level + absorbed), HIGHEST)
    benefit = 0.001 if level >= EFFECTIVE else 0
    harm = 0.0004 * max(level - TOXIC, 0)
    return (day + 1, level), benefit - harm, day + 1 == DAYS


task = poise.Problem(step, start=(0, 0), actions=range(0, 550, 50), max_steps=DAYS)
