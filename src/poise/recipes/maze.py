"""How to learn a maze. The map's size sets the budget and the time scales, and nothing else."""

from math import ceil, log, log2, sqrt
from typing import NamedTuple

from poise.agents.agent import Traits
from poise.recipes.finite import MOST_STEPS
from poise.settings import Json

TEXTBOOK = {"discount": 0.9, "step_size": 0.1, "epsilon": 0.1, "episodes": 200, "max_steps": 30}
MISS = 1e-6  # the chance of stopping while a move is still untried
MOVES = 4
TURNS = 16  # at a cell, which leaves a move untried one time in a hundred


class MazeFacts(NamedTuple):
    """All that a recipe may know of a map."""

    cells: int
    traps: int
    max_steps: int
    slip: float
    step_reward: float
    goal_reward: float
    trap_reward: float
    hole_reward: float


def recipe(facts: MazeFacts, traits: Traits, certain: bool) -> Json:
    settings = {"random_starts": True, "random_first_action": True} | _aim(facts)
    if not traits.action_values:
        return settings | _slippery(facts, traits)
    explore = _certain if certain else _slippery
    return settings | explore(facts, traits) | {"certain_outcomes": certain}


def _aim(facts: MazeFacts) -> Json:
    """Values that rank paths by their return and then their length, and a start below them all."""
    cells, traps, max_steps, *_ = facts
    if facts.slip:  # the safest policy may be too slow, so the discount stands for the step limit
        return {
            "discount": 1 - float(f"{0.5 / max(max_steps, 5):.2g}"),
            "lasting_traps": bool(traps),
        }
    costs = traps * facts.trap_reward, facts.step_reward, facts.hole_reward
    if facts.goal_reward > 0 and not any(costs):
        return {"discount": max(0.9, 1 - 10.0 ** -ceil(log(cells, 10) - 1))}
    # A discount would make a late trap cheaper than an early one. A cost on each step prefers
    # short paths too, and is so small that the longest detour costs less than any reward.
    prices = [abs(price) for price in (facts.trap_reward, facts.goal_reward, facts.hole_reward, 1)]
    step_cost = (
        0.0 if facts.step_reward else 2.0 ** -ceil(log2((cells + 1) / min(filter(None, prices))))
    )
    worst = traps * facts.trap_reward + cells * facts.step_reward - 1
    return {
        "discount": 1.0,
        "step_cost": step_cost,
        "lasting_traps": bool(traps),
        "initial_value": worst + min(0, facts.goal_reward, facts.hole_reward),
    }


def _certain(facts: MazeFacts, traits: Traits) -> Json:
    """A step size of 1 is exact, and the table is optimal once no move changes it any more.

    Greedy episodes try one new move each, so a larger map cuts them short. On the largest, a
    learner that is free to do so tries single moves, cell after cell, so that news travels far
    in one pass.
    """
    cells, moves = facts.cells, facts.cells * MOVES
    episode = min(max(2**22 // cells**2, 4), cells, facts.max_steps)
    tries = ceil(moves * log(moves / MISS))
    settings = {"episode_steps": episode, "epsilon": 0.0, "patience": tries * episode}
    if cells > 1024 and not traits.on_policy:
        settings = {"episode_steps": 1, "epsilon": 1.0, "starts_in_turn": TURNS}
        settings["patience"] = tries + 2 * TURNS * cells
    rounds = cells if traits.settles else min(cells, 10)  # the others spend their whole budget
    return settings | {
        "step_size": 1.0,
        "steps": min(rounds * settings["patience"], 10 * MOST_STEPS),
    }


def _slippery(facts: MazeFacts, traits: Traits) -> Json:
    steps = min(max(3_000_000, ceil(2000 * facts.cells * sqrt(facts.cells))), MOST_STEPS)
    return {
        "episode_steps": min(20, facts.max_steps),
        "epsilon": 0.1 if traits.on_policy else 0.5,
        "epsilon_schedule": "linear" if traits.on_policy else "constant",
        "actor_rate": 0.1,
        "step_size": 0.2,
        "step_size_schedule": "quadratic",
        "steps": steps // 5 if traits.needs_cells else steps,
    }
