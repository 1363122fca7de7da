"""The recipes that serve any plant. They know its limits, and what a short random run showed."""

from collections.abc import Sequence
from math import ceil, inf

from poise.agents.agent import Traits
from poise.plants.rig import Rig
from poise.settings import Json

NODES = 6000  # of a table, roughly


def quadratic_recipe(preset: str, weights: Sequence[float], rig: Rig) -> Json:
    """Small steps near rest are the ones that a quadratic form fits."""
    steps = min(max(1000, 20 * len(weights) * (len(weights) + 1)), 5000)
    settings: Json = {"lqr_q": weights, "steps": steps, "episode_steps": 50}
    if preset == "textbook":
        return settings
    spread = tuple(float(f"{0.002 * size:.2g}") for size in rig.scale)
    return settings | {"training_starts": spread, "excitation": 0.005, "ideal_rig": bool(rig.flaws)}


def table_recipe(
    preset: str, traits: Traits, rig: Rig, seen: Sequence[float], lasts: float
) -> Json:
    """Random inputs took each axis as far as `seen`, and an episode `lasts` so many samples."""
    ranges = [limit if limit < inf else size for limit, size in zip(rig.limits, seen, strict=True)]
    nodes = max(3, min(41, int(NODES ** (1 / len(ranges)))) // 2 * 2 + 1)
    settings: Json = {"bins": (nodes,) * len(ranges), "ranges": ranges}
    if preset == "textbook" and not traits.model:
        return settings | {"steps": 1_000_000}
    hold = 1 if traits.model else min(max(1, round(lasts / 40)), 1000)
    settings |= {"table": "cells" if traits.needs_cells else "grid", "crowded": True, "hold": hold}
    if traits.model == "given":
        settings["episodes"] = 500
    elif traits.model:
        settings |= {"episodes": 5, "episode_steps": 400}
    else:
        settings |= {"training_starts": [0.8 * size for size in ranges], "steps": 5_000_000}
        settings |= {"episode_steps": min(200, ceil(rig.steps_in(rig.duration) / hold))}
        settings |= {"trace_decay": 0.8, "trace_length": 10, "advantage": 0.7, "actor_rate": 3.0}
        settings |= {
            "step_size": 0.3 if traits.bootstraps else 0.02,
            "step_size_schedule": "quadratic",
        }
        settings |= {"epsilon": 0.06 if traits.on_policy else 0.2, "epsilon_schedule": "linear"}
    if preset == "textbook":
        return settings
    pace = min(1.0, 40 * hold / lasts)
    return settings | {
        "force_levels": (-1, -0.3, 0, 0.3, 1),
        "shaping": True,
        "state_cost": 0.005 * pace,
        "force_cost": 0.001 * pace,
        "discount": 0.99**pace,
        "mirror": True,
        "ideal_rig": rig.observed,
        "calm": True,
        "calm_ranges": [0.2 * size for size in ranges],
    }
