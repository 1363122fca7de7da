"""The cart-pole from hanging. Each step within `angle_limit` of upright pays 1."""

from math import pi
from typing import NamedTuple

import numpy as np

from poise.compile import Vector, inline, part, put
from poise.plants.cartpole import CartPoleRig
from poise.plants.integrators import Motion
from poise.plants.pendulum import Sizes, Tuning
from poise.settings import setting


@inline
def wrapped(angle: float) -> float:
    return float(angle - 2 * pi * np.rint(angle * (0.5 / pi)))


@part
class Wrapping(NamedTuple):
    """Keeps the angle within half a turn of upright."""

    motion: Motion

    def advance(self, state: Vector, control: float) -> Vector:
        after = self.motion.advance(state, control)
        return put(after, 2, wrapped(after[2]))


class SwingUpRig(CartPoleRig):
    angle_limit: float = setting(12.0, "the pole counts as up within this", "degrees", ge=1, le=90)

    hangs = True
    sizes = Sizes((), (-1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5), ())
    ranges = (2.4, 4.0, pi, 14.0)
    links = (0.35,)
    tuning = Tuning(
        {
            "bins": (7, 9, 25, 21),
            "force_levels": (-1, -0.3, 0.3, 1),  # with no force at all, hanging is too easy
            "training_starts": (2.0, 2.0, pi, 8.0),
            "own_starts": 0.3,
            "episode_steps": 400,
            "position_cost": 0.001,
            "angle_cost": 0.004,
            "force_cost": 0.0002,
            "angle_lookahead": 0.0,
            "position_lookahead": 0.5,
            "trace_length": 5,
            "step_size": 0.3,
            "epsilon": 0.1,
            "steps": 20_000_000,
        },
        calm=(1, 3, 1, 1),
        given_model={"bins": (13, 17, 49, 41), "episodes": 400},
        learned_model={
            "model_features": "nonlinear",
            "bins": (9, 11, 37, 29),
            "random_episodes": 1,
            "steps": 435,
            "episode_steps": 435,
            "replan_every": 55,
            "sweeps": 100,
        },
    )

    @property
    def motion(self) -> Motion:
        return Wrapping(super().motion)
