"""The default recipe for a finite task. It knows the table's size, and facts that are aids."""

from collections.abc import Set
from typing import NamedTuple

from poise.agents.agent import Traits
from poise.settings import Json, Settings, setting

MOST_STEPS = 2 * 10**9
FACTS = ("certain_outcomes", "largest_reward")  # only a recipe reads these
FALLING = {"step_size": 0.1, "step_size_schedule": "quadratic"}


class Certainty(Settings):
    certain_outcomes: bool = setting(
        False, "the recipe is told that an action has one outcome, and steps all the way", aid=True
    )


class TableFacts(Certainty):
    largest_reward: float = setting(
        0.0, "tell the recipe the task's, and it starts the table there", aid=True, ge=0, le=1e290
    )


class TableAids(TableFacts):
    random_starts: bool = setting(False, "start training episodes in any state", aid=True)
    own_starts: float = setting(
        0.0, "the share that keep to the task's own", aid=True, needs="random_starts", ge=0, le=1
    )


class TableShape(NamedTuple):
    pairs: int  # of a state and a legal action
    actions: int
    max_steps: int
    endless: bool  # no step ends an episode
    recurs: bool  # a state can follow itself


def recipe(
    traits: Traits, shape: TableShape, facts: TableFacts, given: Set[str], discount: float | None
) -> Json:
    """Nothing in it depends on the size of the rewards. `given` are the user's own settings,
    and `discount` is the task's, if it has one.

    Short episodes from anywhere find sparse and late rewards. Those from the task's own start
    spend the budget where it counts.
    """
    pairs, actions, max_steps, endless, recurs = shape
    brisk = 160_000_000 // min(max(actions, 4), 13)  # steps that take about a second
    tries = 3000 if facts.certain_outcomes else 10_000  # of each pair, on average
    steps = min(max(min(tries * pairs, brisk), 3_000_000, 50 * pairs), MOST_STEPS)
    usual = 0.998 if recurs else 1.0  # which then need not hurry an agent
    settings: Json = {
        "discount": usual if discount is None else discount,
        "random_starts": True,
        "own_starts": 0.4,
        "episode_steps": min(50, max_steps),
        "steps": steps // 8 if traits.needs_cells and not traits.episodic else steps,
    }
    if not traits.action_values:
        return settings | {"actor_rate": 1.0}
    settings |= {
        "largest_reward": facts.largest_reward,
        "initial_value": facts.largest_reward,
        "random_first_action": True,
        "epsilon": 0.3,
    }
    if "epsilon_end" in given:
        settings["epsilon_schedule"] = "linear"
    if traits.on_policy:  # these value their own exploring, so it must fade
        settings |= {"epsilon": 0.1, "epsilon_schedule": "quadratic"}
    if not traits.bootstraps:  # whole returns are noisy, and more so the longer they are
        nearer = {"discount": 0.99 if recurs else 1.0} if discount is None else {}
        return settings | nearer | {"step_size": 0.02, "step_size_schedule": "quadratic"}
    if not traits.step_size:
        return settings
    exact = facts.certain_outcomes and not traits.on_policy
    settings |= {"step_size": 1.0, "adaptive_steps": not exact, "centering": endless}
    if any(name.startswith("step_size") for name in given):  # which is then meant as it stands
        settings |= {"adaptive_steps": False} | ({} if exact else FALLING)
    return settings if traits.on_policy else settings | {"certain_outcomes": facts.certain_outcomes}
