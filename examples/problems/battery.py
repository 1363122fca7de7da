"""A home battery buys electricity when it is cheap and sells when it is dear, losing a tenth of
what it sells. Prices follow the time of day and the mood of the market."""

import poise

CAPACITY, POWER = 20, 4  # in kWh and kW
PRICES = [0.08] * 6 + [0.18] * 4 + [0.11] * 6 + [0.28] * 5 + [0.13] * 3  # dollars per kWh
MARKET = [0.6, 0.8, 1.0, 1.3, 1.8]


def flows(state):
    _, charge, _ = state
    return range(-min(POWER, charge), min(POWER, CAPACITY - charge) + 1)


def step(state, flow, rng):
    hour, charge, mood = state
    bill = PRICES[hour] * MARKET[mood] * (flow if flow > 0 else 0.9 * flow)
    mood += int(rng.choice([-1, 0, 1], p=[0.15, 0.7, 0.15]))
    return ((hour + 1) % 24, charge + flow, min(max(mood, 0), len(MARKET) - 1)), -bill, False


task = poise.Problem(step, start=(0, 0, 2), actions=flows, max_steps=1000)
