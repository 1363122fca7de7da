"""The default recipe for a finite task. It knows the table's size, and two facts that are aids."""

from poise.agents.agent import Traits
from poise.settings import Json, Settings, setting

MOST_STEPS = 2 * 10**9
FACTS = ("certain_outcomes", "largest_reward")  # only a recipe reads these


class Certainty(Settings):
    certain_outcomes: bool = setting(
        False, "the recipe is told that an action has one outcome, and steps all the way", aid=True
    )


class TableFacts(Certainty):
    largest_reward: float = setting(
        0.0, "the recipe is told the task's, and starts the table there", aid=True, ge=0, le=1e290
    )


def recipe(traits: Traits, slots: int, facts: TableFacts) -> Json:
    """An optimistic table, and a step size that falls to nothing unless outcomes are certain."""
    steps = min(max(5_000_000, 1000 * slots), MOST_STEPS)
    if not traits.action_values:
        return {"discount": 0.996, "actor_rate": 1.0, "steps": steps}
    settings: Json = {
        "discount": 0.996,
        "largest_reward": facts.largest_reward,
        "initial_value": facts.largest_reward,
        "epsilon": 0.3,
        "epsilon_schedule": "linear",
        "epsilon_end": 0.1,
        "step_size": 0.1,
        "step_size_schedule": "quadratic",
        "steps": steps // 8 if traits.needs_cells else steps,
    }
    if not traits.bootstraps:  # whole returns are noisy
        return settings | {"discount": 0.98, "step_size": 0.01, "epsilon_end": 0.0}
    if traits.on_policy:  # these value their own exploring, so it must fade
        return settings | {"epsilon": 0.15, "epsilon_end": 0.0, "random_first_action": True}
    if not traits.step_size:
        return settings
    exact = {"step_size": 1.0, "step_size_schedule": "constant"} if facts.certain_outcomes else {}
    return settings | exact | {"certain_outcomes": facts.certain_outcomes}
