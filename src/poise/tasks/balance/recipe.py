"""The default recipe for balancing. It knows the rig's limits and sample time, and no physics."""

from typing import Any

from poise.compiled import Vector
from poise.tasks.balance.task import BalanceTask

TUNED_AT = 0.02  # the sample time, in seconds


def recipe(task: BalanceTask, algo: str, starts: Vector, lookahead: Vector) -> dict[str, Any]:
    pace = task.rig.sample_time / TUNED_AT  # keeps time scales the same in seconds
    on_policy = algo == "sarsa"
    return {
        "table": "grid",
        "crowded": True,
        "force_levels": (-1, -0.3, 0, 0.3, 1),
        "training_starts": task.scaled(starts),
        "episode_steps": min(task.steps_in(10), task.max_steps),
        "shaping": True,
        "position_cost": 0.004 * pace,
        "angle_cost": (0.0015 if on_policy else 0.0025) * pace,
        "force_cost": (0.00075 if on_policy else 0.0015) * pace,
        "potential": 0.25,
        "position_lookahead": lookahead[0] * task.scale[0] / task.scale[1],
        "angle_lookahead": lookahead[1],
        "discount": 0.99**pace,
        "trace_decay": 0.83,
        "trace_length": 10,
        "advantage": 0.7 if on_policy else 0.8,
        "mirror": True,
        "step_size": 0.2,
        "step_size_schedule": "quadratic",
        "epsilon": 0.1,
        "epsilon_schedule": "linear",
        "steps": 12_000_000,
    }
