"""States in a row, numbered from 1, with an ending past each end. The book's policy is "random"."""

from numpy.random import Generator

from poise.domains.problem.domain import Problem

STRIDES = {"left": -1, "right": 1}


def walk(name: str, states: int, left_reward: int, reach: int = 1) -> Problem:
    def step(state: int, side: str, rng: Generator) -> tuple[int, int, bool]:
        there = state + STRIDES[side] * int(rng.integers(1, reach + 1))
        if there < 1:
            return 0, left_reward, True
        return (states + 1, 1, True) if there > states else (there, 0, False)

    middle = (states + 1) // 2
    return Problem(step, start=middle, actions=list(STRIDES), name=name, discount=1, max_steps=2000)


def corridor(state: int, side: str, rng: Generator) -> tuple[int, int, bool]:
    there = max(1, state + STRIDES[side] * (-1 if state == 2 else 1))
    return there, -1, there == 4


random_walk = walk("random-walk", 5, 0)
random_walk_19 = walk("random-walk-19", 19, -1)
random_walk_1000 = walk("random-walk-1000", 1000, -1, reach=100)
short_corridor = Problem(
    corridor, start=1, actions=list(STRIDES), name="short-corridor", discount=1
)
