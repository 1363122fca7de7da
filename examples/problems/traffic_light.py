"""A signal gives green to a main road or a side road, five seconds at a time. A green lasts at
least 15 seconds, nobody moves while it changes, and the cost is the seconds that cars wait."""

import poise

ROOM, MIN_GREEN, DIVERSION = 15, 3, 120  # a car that finds its road full loses 120 seconds


def signals(state):
    return ["hold", "change"] if state[2] == MIN_GREEN else ["hold"]


def step(state, signal, rng):
    (main, side), green, age = state
    queues = [main + int(rng.binomial(3, 0.3)), side + int(rng.binomial(2, 0.25))]
    if signal == "change":
        green, age = 1 - green, 0
    else:
        queues[green] = max(queues[green] - 2, 0)
        age = min(age + 1, MIN_GREEN)
    waiting = tuple(min(cars, ROOM) for cars in queues)
    delay = 5 * sum(waiting) + DIVERSION * (sum(queues) - sum(waiting))
    return (waiting, green, age), -delay, False


task = poise.Problem(step, start=((0, 0), 0, 0), actions=signals, max_steps=1000)
