"""A solar-powered sensor picks the power at which to send a reading over a fading radio link, or
stays silent. Each minute costs the age, in hours, of the last reading that got through."""

import math

import poise

BATTERY, MAX_AGE, MAX_POWER = 12, 30, 4
GAINS = [0.05, 0.2, 0.6, 1.5]


def powers(state):
    return range(min(state[1], MAX_POWER) + 1)


def step(state, power, rng):
    age, charge, link = state
    delivered = rng.random() < 1 - math.exp(-power * GAINS[link])
    age = 1 if delivered else min(age + 1, MAX_AGE)
    charge = min(charge - power + int(rng.random() < 0.3), BATTERY)
    link += int(rng.choice([-1, 0, 1], p=[0.2, 0.6, 0.2]))
    return (age, charge, min(max(link, 0), len(GAINS) - 1)), -age / 60, False


task = poise.Problem(step, start=(1, 6, 2), actions=powers, max_steps=1000)
