"""The default recipes for balancing. They know the rig's limits and sample time, and no physics."""

from typing import Any

from poise.tasks.balance.task import BalanceTask
from poise.tasks.finite.recipe import MODEL_BASED

TUNED_AT = 0.02  # the sample time, in seconds
PLANNERS = ("q-iteration", "learned-model")

SHARED = {
    "table": "grid",
    "crowded": True,
    "force_levels": (-1, -0.3, 0, 0.3, 1),
    "shaping": True,
    "position_cost": 0.004,
    "angle_cost": 0.001,
    "force_cost": 0.0024,
    "position_lookahead": 0.0,
    "discount": 0.99,
    "mirror": True,
}
MODEL_FREE = SHARED | {
    "training_starts": (2.25, 1.1, 0.2, 0.65),
    "episode_steps": 900,
    "position_cost": 0.0033,
    "potential": 0.32,
    "position_lookahead": 0.9,
    "angle_lookahead": 0.095,
    "discount": 0.992,
    "trace_decay": 0.89,
    "trace_length": 10,
    "advantage": 0.85,
    "step_size": 0.5,
    "step_size_schedule": "quadratic",
    "epsilon": 0.23,
    "epsilon_schedule": "linear",
    "steps": 5_000_000,
}
# SARSA's values include the falls that its exploring causes, so it must explore less.
SARSA = MODEL_FREE | {
    "training_starts": (2.0, 0.9, 0.2, 1.2),
    "episode_steps": 580,
    "position_cost": 0.0057,
    "force_cost": 0.0014,
    "potential": 0.39,
    "position_lookahead": 0.55,
    "discount": 0.989,
    "trace_decay": 0.81,
    "advantage": 0.57,
    "step_size": 0.58,
    "epsilon": 0.08,
    "steps": 7_000_000,
}
# A planner needs no potential, because its sweeps bring the news forward themselves.
PLANNING = SHARED | {"bins": (17, 17, 17, 17)}
RECIPES: dict[str, dict[str, Any]] = {
    "sarsa": SARSA,
    "actor-critic": MODEL_FREE | {"actor_rate": 3.0, "fading_rates": True, "steps": 4_000_000},
    "expected-sarsa": SARSA,
    "monte-carlo": SARSA | {"step_size": 0.02, "episode_steps": 50},
    **dict.fromkeys(
        MODEL_BASED, MODEL_FREE | {"table": "cells", "bins": (6, 6, 12, 12), "steps": 10**6}
    ),
    "q-iteration": PLANNING | {"episodes": 500},
    "learned-model": PLANNING | {"episodes": 5, "episode_steps": 400},
}


def recipe(task: BalanceTask, algo: str) -> dict[str, Any]:
    """The standard rig's recipe, with its sizes and time scales fitted to this rig."""
    settings = dict(RECIPES.get(algo, MODEL_FREE))
    pace = task.rig.sample_time / TUNED_AT
    settings["discount"] **= pace
    settings["position_lookahead"] *= task.scale[0] / task.scale[1]
    for cost in ("position_cost", "angle_cost", "force_cost"):
        settings[cost] *= pace
    if algo == "q-iteration":
        settings["episodes"] = max(1, round(settings["episodes"] / pace))
    elif algo == "learned-model":
        settings["sweeps"] = max(1, round(150 / pace))
    else:
        settings["training_starts"] = task.scaled(settings["training_starts"])
        settings["episode_steps"] = max(1, round(settings["episode_steps"] / pace))
    if "episode_steps" in settings:
        settings["episode_steps"] = min(settings["episode_steps"], task.max_steps)
    return settings


def bare_plan(task: BalanceTask, algo: str) -> dict[str, Any]:
    """A planner with no aid but the grid, which it cannot do without."""
    needed = ("table", "bins", "episodes", "episode_steps", "sweeps")
    return {name: value for name, value in recipe(task, algo).items() if name in needed}
