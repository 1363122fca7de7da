"""The default recipes for balancing. They know the rig's limits and time scales, and no
equations."""

from math import ceil

import numpy as np

from poise.agents.agent import Traits
from poise.plants.pendulum import Pendulum
from poise.plants.track import Track
from poise.settings import Json

# Barto, Sutton and Anderson's (1983) 162 cells, as shares of the cart-pole's ranges.
EDGES = [-0.8, 0.8], [-0.5, 0.5], [*np.radians([-6, -1, 0, 1, 6])], [*np.radians([-50, 50])]
BOXES = [np.divide(axis, span).tolist() for axis, span in zip(EDGES, Track.ranges, strict=True)]

SHARED: Json = {
    "table": "grid",
    "crowded": True,
    "force_levels": (-1, -0.3, 0, 0.3, 1),
    "shaping": True,
    "position_cost": 0.004,
    "angle_cost": 0.001,
    "force_cost": 0.0024,
    "discount": 0.99,
    "mirror": True,
    "calm": True,
}
CALM = 0.25, 0.15, 0.3, 0.3  # of the ranges near upright. With less spin, the fit lacks damping.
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
# An on-policy learner's values include the falls that its exploring causes, so it explores less.
ON_POLICY = MODEL_FREE | {
    "training_starts": (2.1, 0.8, 0.2, 1.6),
    "episode_steps": 600,
    "position_cost": 0.006,
    "angle_cost": 0.0016,
    "force_cost": 0.001,
    "potential": 0.24,
    "position_lookahead": 0.6,
    "angle_lookahead": 0.07,
    "discount": 0.99,
    "trace_decay": 0.82,
    "advantage": 0.65,
    "epsilon": 0.06,
    "steps": 7_000_000,
}
# A planner needs no potential, because its sweeps bring the news forward themselves.
PLANNING = SHARED | {"bins": (17, 17, 17, 17)}


def _cart_pole(traits: Traits) -> Json:
    if traits.model == "given":
        return PLANNING | {"episodes": 500}
    if traits.model == "learned":
        return PLANNING | {"episodes": 5, "sweeps": 150, "episode_steps": 400}
    if traits.needs_cells:
        return MODEL_FREE | {"table": "cells", "bins": (6, 6, 12, 12), "steps": 10**6}
    if not traits.action_values:
        return MODEL_FREE | {"actor_rate": 3.0, "fading_rates": True, "steps": 4_000_000}
    if not traits.bootstraps:
        return ON_POLICY | {"step_size": 0.02, "episode_steps": 50}
    return ON_POLICY if traits.on_policy else MODEL_FREE


def default(rig: Pendulum, traits: Traits, max_steps: int) -> Json:
    """The cart-pole's recipe with the plant's own changes, fitted to this rig's size and pace."""
    tuning, model = rig.tuning, traits.model
    shared = {name: value for name, value in tuning.shared.items() if not model or name in SHARED}
    own = {"given": tuning.given_model, "learned": tuning.learned_model, None: {}}[model]
    settings: Json = {
        "bins": (7, 7, 9, 9),
        "ranges": rig.ranges,
        **_cart_pole(traits),
        **shared,
        **own,
    }
    for name in {"ranges", "training_starts"} & settings.keys():
        settings[name] = tuple(
            size * scale for size, scale in zip(settings[name], rig.scale, strict=True)
        )
    if not (model or rig.hangs):
        settings |= _fitted(settings, rig.scale[0], rig.tempo)
    settings["ideal_rig"] = rig.observed  # which is the rig that the observer shows the table
    near = (Track if rig.hangs else rig).ranges
    # Late, coarse readings call for a gentler law, which a wider fit gives.
    wider = np.maximum(1 if model else tuning.calm, [1 + (rig.observed and not rig.hangs)] * 4)
    own_shares = (wider * CALM).tolist()
    shares = own_shares[:2] + own_shares[2:] * rig.poles
    settings["calm_ranges"] = [
        float(f"{size:.3g}") for size in np.prod([shares, near, rig.scale], 0)
    ]
    pace = rig.sample_time / rig.standard().sample_time
    if not model:  # very short actions cancel out, and teach too little
        settings["hold"] = max(1, round(1 / pace))
        pace, max_steps = pace * settings["hold"], ceil(max_steps / settings["hold"])
    settings["discount"] **= pace
    if "position_lookahead" in settings:
        settings["position_lookahead"] *= rig.scale[0] / rig.scale[1]
    for name in ("position_cost", "angle_cost", "force_cost"):
        settings[name] *= pace
    slowed = {"given": "episodes", "learned": "sweeps", None: "episode_steps"}[model]
    settings[slowed] = max(1, round(settings[slowed] / pace))
    if model == "learned" and rig.hangs:  # a swing takes its time, whatever the sample time
        for name in ("steps", "episode_steps", "replan_every"):
            settings[name] = max(1, int(settings[name] / pace))
        del settings["episodes"]
    if "episode_steps" in settings:
        settings["episode_steps"] = min(settings["episode_steps"], max_steps)
    return settings


def _fitted(settings: Json, room: float, tempo: float) -> Json:
    """On a short track most wide starts are doomed, and a catch is all in the first second. A
    quick pole spins faster, and must be caught sooner."""
    tight, tempo = min(max(2 - room / 0.275, 0), 1), min(max(tempo, 0.5), 2.5)
    starts, ranges = list(settings["training_starts"]), list(settings["ranges"])
    starts[0], starts[3] = starts[0] * 0.35**tight, starts[3] * tempo**2
    ranges[1], ranges[3] = ranges[1] * 1.4**tight, ranges[3] * min(tempo, 1) ** (2 * tight)
    return {
        "training_starts": starts,
        "ranges": ranges,
        "angle_lookahead": settings["angle_lookahead"] / tempo,
        "episode_steps": ceil(settings["episode_steps"] / 4**tight),
        "steps": int(round(settings["steps"] * 2.4**tight, -5)),
    }


def textbook(rig: Pendulum, traits: Traits, max_steps: int) -> Json:
    aided = default(rig, traits, max_steps)
    if traits.model:  # with no aid but the grid, which a planner cannot do without
        needed = ["table", "bins", "ranges", "steps", "episodes", "episode_steps", "sweeps"]
        needed += "model_features", "random_episodes", "replan_every"
        return {name: aided[name] for name in needed if name in aided}
    spans = aided["ranges"]
    shares = BOXES[:2] + BOXES[2:] * rig.poles
    edges = [[share * span for share in axis] for axis, span in zip(shares, spans, strict=True)]
    boxes = {"bins": aided["bins"], "ranges": spans, "edges": edges, "steps": 1_000_000}
    if not traits.action_values:  # as in Sutton's program
        return boxes | {"start_spread": 0, "max_steps": 100_000}
    return boxes | {"step_size": 0.5, "step_size_schedule": "linear"}
