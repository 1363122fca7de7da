"""The recipes for learning a given policy's values."""

from poise.agents.agent import Traits
from poise.engine.budget import BUDGETS, Budget
from poise.settings import Given, Json

MEANS = {"step_size": 1.0, "step_size_schedule": "per-visit"}


def prediction_recipe(
    preset: str, traits: Traits, states: int, endless: bool, ratio: float, given: Given
) -> Json:
    """`states` counts those of an exact model, and is 0 without one. `ratio` is the largest
    importance ratio. A step size that is given is meant as it stands."""
    own_steps = any(name.startswith("step_size") for name in given)
    settings: Json = {} if own_steps or traits.bootstraps else dict(MEANS)
    if preset == "textbook":
        return settings | {"episodes": 1000}
    steps = min(max(10**6 * states, 3 * 10**7), 10**8) if states else 300_000
    settings |= {"steps": steps, "first_visit": True, "centering": endless}
    if traits.bootstraps and not own_steps:  # at the last, it averages over a fifth of the visits
        budget = Budget.pick(given if given.keys() & BUDGETS else settings)
        last = 5 * (states or 50) / (budget.steps or 10 * (budget.episodes or 1))
        first = float(f"{min(0.3, 1 / ratio):.2g}")
        settings |= {"step_size": first, "step_size_schedule": "exponential"}
        settings["step_size_end"] = float(f"{min(last, first / 10):.1g}")
    if states:
        settings |= {"random_starts": True} | ({"episode_steps": 50} if traits.bootstraps else {})
    return settings
