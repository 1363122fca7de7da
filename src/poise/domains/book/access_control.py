"""A state is (the free servers, what the customer at the head of the queue would pay)."""

from numpy.random import Generator

from poise.domains.problem.domain import Problem

State = tuple[int, int]
SERVERS, PRIORITIES = 10, [1, 2, 4, 8]


def choices(state: State) -> list[str]:
    return ["accept", "reject"] if state[0] else ["reject"]


def step(state: State, choice: str, rng: Generator) -> tuple[State, int, bool]:
    free, reward = (state[0] - 1, state[1]) if choice == "accept" else (state[0], 0)
    free += int(rng.binomial(SERVERS - free, 0.06))
    return (free, int(rng.choice(PRIORITIES))), reward, False


def start(rng: Generator) -> State:
    return SERVERS, int(rng.choice(PRIORITIES))


access_control = Problem(step, start=start, actions=choices, name="access-control")
