"""How to learn a maze. The map's size sets the budget and the time scales, and nothing else."""

from math import ceil, log, log2
from typing import Any

from poise.tasks.maze.layout import MOVES

TEXTBOOK = {"discount": 0.9, "step_size": 0.1, "epsilon": 0.1, "episodes": 200, "max_steps": 30}
MOST_STEPS = 2 * 10**10
MISS = 1e-6  # the chance of stopping while a move is still untried


def recipe(cells: int, traps: int, trap_reward: float, max_steps: int) -> dict[str, Any]:
    """Exploring starts over a table that begins too low, so that every value only rises.

    Moves are certain, so a step size of 1 is exact, and the table is optimal once every move
    has been tried without a change. Long greedy episodes try little, so a large map cuts them.
    """
    episode = min(max(2**22 // cells**2, 4), cells, max_steps)
    moves = cells * len(MOVES)
    patience = ceil(moves * log(moves / MISS)) * episode
    settings = {
        "random_starts": True,
        "random_first_action": True,
        "episode_steps": episode,
        "epsilon": 0.0,
        "step_size": 1.0,
        "patience": patience,
        "steps": min(cells * patience, MOST_STEPS),
        "discount": max(0.9, 1 - 10.0 ** -ceil(log(cells, 10) - 1)),
    }
    if not traps:
        return settings
    # A discount would make a late trap cheaper than an early one. A cost on each step prefers
    # short paths too, and is so small that the longest detour costs less than one trap.
    return settings | {
        "discount": 1.0,
        "step_cost": 2.0 ** -ceil(log2(cells + 1)),
        "lasting_traps": True,
        "initial_value": traps * trap_reward - 1,
    }
