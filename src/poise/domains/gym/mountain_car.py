"""Gymnasium's MountainCar-v0 (Moore, 1990), compiled."""

from poise.agents.agent import Traits
from poise.compile import Context, Memory, Vector
from poise.compile.numbers import clipped
from poise.compile.trig import sin_cos
from poise.domains.task import Facts, Task
from poise.envs.env import Env, Step
from poise.recipes.continuous import continuous_recipe
from poise.settings import Given, Json

LEFT, GOAL, RIGHT, TOP_SPEED = -1.2, 0.5, 0.6, 0.07


class Valley(Env):
    def reset(self, now: Context) -> Vector:
        return -0.6 + 0.2 * now.uniform(0), 0.0

    def step(self, state: Vector, action: int, now: Context) -> Step:
        position, velocity = state
        velocity += (action - 1) * 0.001 - 0.0025 * sin_cos(3 * position)[1]
        velocity = clipped(velocity, -TOP_SPEED, TOP_SPEED)
        position = clipped(position + velocity, LEFT, RIGHT)
        velocity = 0.0 if (position == LEFT) & (velocity < 0) else velocity
        return Step((position, velocity), -1.0, -1.0, (position >= GOAL) & (velocity >= 0), False)


class MountainCar(Task):
    name, actions = "gym:MountainCar-v0", (0, 1, 2)
    made_with = ("goal_velocity", "render_mode", "reset_options")

    def declare(self) -> Facts:
        return Facts(200, axes=("position", "velocity"), haste=1)

    def env(self, memory: Memory) -> Env:
        return Valley()

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        spans = (LEFT, RIGHT), (-TOP_SPEED, TOP_SPEED)
        if traits.model == "given":
            return {"table": "grid", "bins": (101, 101), "ranges": spans}
        return continuous_recipe(preset, traits, spans) | {"steps": 2_000_000}

    def own_success(self, state: Vector, ended: bool) -> bool:
        return ended
