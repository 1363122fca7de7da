"""The small worlds of Sutton and Barto (2018) and Russell and Norvig, as tasks."""

from collections.abc import Callable
from math import cos, log, pi, sqrt

import numpy as np

from poise.agents.agent import Traits
from poise.compile import Context, Memory, Vector
from poise.domains.finite.mdp import MDP
from poise.domains.maps.layout import MOVES, Place
from poise.domains.maze.task import Maze
from poise.domains.task import Facts, Task
from poise.envs.env import Env, Step
from poise.settings import Given, Json

Move = Callable[[Place, Place], tuple[Place, float]]  # from a cell, aiming at another


def gridworld(rows: int, columns: int, move: Move, start: Place = (0, 0), slip: float = 0) -> MDP:
    transitions = np.zeros((len(MOVES), rows * columns, rows * columns))
    rewards = np.zeros((rows * columns, len(MOVES)))
    for state, (row, column) in enumerate(np.ndindex(rows, columns)):
        for action, (down, right) in enumerate(MOVES.values()):
            there, rewards[state, action] = move((row, column), (row + down, column + right))
            transitions[action, state, np.ravel_multi_index(there, (rows, columns), "clip")] = 1
    mixing = np.eye(len(MOVES)) * (1 - slip)
    mixing[:2, 2:] = mixing[2:, :2] = slip / 2
    return MDP(
        np.tensordot(mixing, transitions, 1), rewards @ mixing, start[0] * columns + start[1]
    )


def jumps() -> MDP:
    """Examples 3.5 and 3.8."""
    special = {(0, 1): ((4, 1), 10.0), (0, 3): ((2, 3), 5.0)}
    return gridworld(
        5, 5, lambda here, aim: special.get(here, (aim, -float(not {*aim} <= {*range(5)})))
    )


def corners() -> MDP:
    """Example 4.1."""
    return gridworld(4, 4, lambda here, aim: (here, 0) if here in ((0, 0), (3, 3)) else (aim, -1))


def windy() -> MDP:
    """Example 6.5."""
    wind = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)

    def move(here: Place, aim: Place) -> tuple[Place, float]:
        return (here, 0) if here == (3, 7) else ((aim[0] - wind[here[1]], aim[1]), -1)

    return gridworld(7, 10, move, (3, 0))


def dyna_maze() -> Maze:
    """Example 8.1."""
    rows = ".......#G", "..#....#.", "S.#....#.", "..#......", ".....#...", "........."
    return Maze("\n".join(rows), name="the Dyna maze", goal_reward=1, max_steps=100_000)


def four_by_three() -> MDP:
    """Russell and Norvig's world."""
    exits, wall = {(0, 3): 1.0, (1, 3): -1.0}, (1, 1)

    def move(here: Place, aim: Place) -> tuple[Place, float]:
        if here in exits or here == wall:
            return here, 0
        return here if aim == wall else aim, exits.get(aim, 0) - 0.04

    return gridworld(3, 4, move, (2, 0), slip=0.2)


class Gambles(Env):
    def reset(self, now: Context) -> Vector:
        return (0,)

    def step(self, state: Vector, action: int, now: Context) -> Step:
        radius = sqrt(-2 * log(1 - now.uniform(0)))  # Box and Muller's normal draw
        reward = (radius * cos(2 * pi * now.uniform(1)) - 0.1) * state[0]
        return Step((1,), reward, reward, state[0] == 1 or action == 1, False)


class MaximisationBias(Task):
    """Example 6.7. In state 0, action 0 goes left, to ten gambles; action 1 ends the episode."""

    name, actions = "maximisation bias", tuple(range(10))
    legal = np.array([[True] * 2 + [False] * 8, [True] * 10])

    def declare(self) -> Facts:
        return Facts(limit=2, states=2)

    def env(self, memory: Memory) -> Env:
        return Gambles()

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        return {"discount": 1, "episodes": 300}
