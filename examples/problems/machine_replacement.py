"""A machine wears out week by week and makes more and more faulty parts. It can be kept,
overhauled or replaced (after Hillier and Lieberman, 2001)."""

import poise

CONDITIONS = ["new", "worn", "poor", "broken"]
WEAR = {
    "new": [0, 7 / 8, 1 / 16, 1 / 16],
    "worn": [0, 3 / 4, 1 / 8, 1 / 8],
    "poor": [0, 0, 1 / 2, 1 / 2],
}
FAULT_COST = {"new": 0, "worn": 1000, "poor": 3000}
CHOICES = {
    "new": ["keep"],
    "worn": ["keep", "replace"],
    "poor": ["keep", "overhaul", "replace"],
    "broken": ["replace"],
}


def step(condition, action, rng):
    if action == "replace":
        return "new", -6000, False
    if action == "overhaul":
        return "worn", -4000, False
    return str(rng.choice(CONDITIONS, p=WEAR[condition])), -FAULT_COST[condition], False


task = poise.Problem(step, start="new", actions=lambda state: CHOICES[state], max_steps=1000)
