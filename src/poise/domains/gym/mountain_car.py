"""Gymnasium's MountainCar-v0 (Moore, 1990), compiled."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from poise.compile import Memory, Vector, part
from poise.compile.random import uniform
from poise.compile.trig import sin_cos
from poise.domains.task import Task
from poise.envs.env import Moment, Outcome
from poise.features.features import clipped
from poise.recipes.continuous import continuous_recipe

LEFT, GOAL, RIGHT, TOP_SPEED = -1.2, 0.5, 0.6, 0.07


@part
class Valley(NamedTuple):
    def start(self, now: Moment) -> Vector:
        return -0.6 + 0.2 * uniform(now.luck), 0.0

    def step(self, state: Vector, action: int, now: Moment) -> Outcome:
        position, velocity = state
        velocity += (action - 1) * 0.001 - 0.0025 * sin_cos(3 * position)[1]
        velocity = clipped(velocity, -TOP_SPEED, TOP_SPEED)
        position = clipped(position + velocity, LEFT, RIGHT)
        velocity = 0.0 if (position == LEFT) & (velocity < 0) else velocity
        return Outcome(
            (position, velocity), -1.0, -1.0, (position >= GOAL) & (velocity >= 0), False
        )


class MountainCar(Task):
    name = "gym:MountainCar-v0"
    axes = ("position", "velocity")
    haste = 1

    def own_success(self, state: Vector, ended: bool) -> bool:
        return ended

    def own_limit(self) -> int:
        return 200

    def preset(self, name: str, algo: str, given: Mapping[str, Any]) -> dict[str, Any]:
        spans = (LEFT, RIGHT), (-TOP_SPEED, TOP_SPEED)
        if algo == "q-iteration":
            return {"table": "grid", "bins": (101, 101), "ranges": spans}
        return continuous_recipe(name, algo, spans) | {"steps": 2_000_000}

    def actions(self, aid_settings: Any) -> tuple[int, ...]:
        return 0, 1, 2

    def dynamics(self, memory: Memory, aid_settings: Any) -> Valley:
        return Valley()
