"""What some kinds of learner, and a user's own features, need on every task."""

from typing import NamedTuple

from poise.agents.agent import Traits
from poise.settings import Given, Json


class Hints(NamedTuple):
    max_steps: int
    states: int
    largest_reward: float  # of the mean rewards, whatever its sign; 1 if that is unknown
    feature_power: float  # the largest sum of the squares of a user's own; 0 without those


def adjusted(recipe: Json, preset: str, traits: Traits, hints: Hints, given: Given) -> Json:
    """A task's recipe, with the changes that the learner needs."""
    if traits.episodic:
        recipe = recipe | {"reward_bound": hints.largest_reward}
    if preset == "default" and traits.episodic:
        recipe |= _episodic(hints, given)
    elif preset == "default" and not (traits.action_values or traits.bootstraps):
        recipe = recipe | {"step_size": 0.02, "scaled_errors": True, "baseline_step_size": 0.05}
    if hints.feature_power:
        recipe = recipe | _linear(preset, traits, hints.feature_power, given)
    return recipe


def _episodic(hints: Hints, given: Given) -> Json:
    """They explore by their plans, from the task's own start, and each plan takes long."""
    horizon = given.get("episode_steps", min(hints.max_steps, max(100, hints.states)))
    bonus = float(f"{1 / horizon:.2g}") if isinstance(horizon, int) and horizon else 1.0
    return {"random_starts": False, "episode_steps": horizon, "replan_after": 0.01, "bonus": bonus}


def _linear(preset: str, traits: Traits, power: float, given: Given) -> Json:
    """One over the power would take a value all the way to its target."""
    share = 0.1 if preset == "textbook" else 0.05 if traits.bootstraps else 0.01
    settings: Json = {"step_size": min(1.0, float(f"{share / power:.2g}")), "initial_value": 0.0}
    settings |= dict.fromkeys(("adaptive_steps", "centering", "mirror", "first_visit"), False)
    if preset == "default" and "step_size" not in given:
        settings |= {"step_size_schedule": "quadratic", "step_size_end": None}
    return settings
