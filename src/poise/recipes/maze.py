"""How to learn a maze. The map's size sets the budget and the time scales, and nothing else."""

from math import ceil, log, log2, sqrt
from typing import Any, NamedTuple

from poise.domains.maps.layout import MOVES
from poise.recipes.finite import MODEL_BASED, MOST_STEPS, ON_POLICY

TEXTBOOK = {"discount": 0.9, "step_size": 0.1, "epsilon": 0.1, "episodes": 200, "max_steps": 30}
MISS = 1e-6  # the chance of stopping while a move is still untried
LONG_WALK = 256


class MazeFacts(NamedTuple):
    """All that a recipe may know of a map."""

    cells: int
    traps: int
    max_steps: int
    rules: Any


def recipe(facts: MazeFacts, algo: str, certain: bool) -> dict[str, Any]:
    settings = {"random_starts": True, "random_first_action": True} | _aim(facts)
    if algo == "actor-critic":
        return settings | _slippery(facts, algo)
    explore = _certain if certain else _slippery
    return settings | explore(facts, algo) | {"certain_outcomes": certain}


def _aim(facts: MazeFacts) -> dict[str, Any]:
    """Values that rank paths by their return and then their length, and a start below them all."""
    cells, traps, max_steps, rules = facts
    if rules.slip:  # the safest policy may be too slow, so the discount stands for the step limit
        return {
            "discount": 1 - float(f"{0.5 / max(max_steps, 5):.2g}"),
            "lasting_traps": bool(traps),
        }
    costs = traps * rules.trap_reward, rules.step_reward, rules.hole_reward
    if rules.goal_reward > 0 and not any(costs):
        return {"discount": max(0.9, 1 - 10.0 ** -ceil(log(cells, 10) - 1))}
    # A discount would make a late trap cheaper than an early one. A cost on each step prefers
    # short paths too, and is so small that the longest detour costs less than any reward.
    prices = [abs(price) for price in (rules.trap_reward, rules.goal_reward, rules.hole_reward, 1)]
    step_cost = (
        0.0 if rules.step_reward else 2.0 ** -ceil(log2((cells + 1) / min(filter(None, prices))))
    )
    worst = traps * rules.trap_reward + cells * rules.step_reward - 1
    return {
        "discount": 1.0,
        "step_cost": step_cost,
        "lasting_traps": bool(traps),
        "initial_value": worst + min(0, rules.goal_reward, rules.hole_reward),
    }


def _certain(facts: MazeFacts, algo: str) -> dict[str, Any]:
    """A step size of 1 is exact, and the table is optimal once no move changes it any more.

    Greedy episodes try one new move each, so a larger map cuts them short. On the largest, a
    learner that is free to do so wanders at random, which tries a move at every step.
    """
    cells, moves = facts.cells, facts.cells * len(MOVES)
    episode = min(max(2**22 // cells**2, 4), cells, facts.max_steps)
    tries = ceil(moves * log(moves / MISS))
    settings = {"episode_steps": episode, "epsilon": 0.0, "patience": tries * episode}
    if cells > 1024 and algo not in ON_POLICY:  # a walk repeats itself, so it needs more patience
        settings = {
            "episode_steps": min(LONG_WALK, facts.max_steps),
            "epsilon": 1.0,
            "patience": 3 * tries,
        }
    return settings | {
        "step_size": 1.0,
        "steps": min(cells * settings["patience"], 10 * MOST_STEPS),
    }


def _slippery(facts: MazeFacts, algo: str) -> dict[str, Any]:
    steps = min(max(3_000_000, ceil(2000 * facts.cells * sqrt(facts.cells))), MOST_STEPS)
    return {
        "episode_steps": min(20, facts.max_steps),
        "epsilon": 0.1 if algo in ON_POLICY else 0.5,
        "epsilon_schedule": "linear" if algo in ON_POLICY else "constant",
        "actor_rate": 0.1,
        "step_size": 0.2,
        "step_size_schedule": "quadratic",
        "steps": steps // 5 if algo in MODEL_BASED else steps,
    }
