"""Customers of four priorities ask for one of ten servers, and pay by priority if accepted.
Turning some away keeps servers free for better ones (Sutton and Barto, 2018, example 10.2)."""

import poise

SERVERS = 10
PAYMENTS = [1, 2, 4, 8]


def choices(state):
    free, _ = state
    return ["reject", "accept"] if free else ["reject"]


def step(state, action, rng):
    free, payment = state
    if action == "accept":
        free -= 1
    free += int(rng.binomial(SERVERS - free, 0.06))
    return (free, int(rng.choice(PAYMENTS))), payment if action == "accept" else 0, False


task = poise.Problem(
    step, start=lambda rng: (SERVERS, int(rng.choice(PAYMENTS))), actions=choices, max_steps=1000
)
