"""Gymnasium's CartPole-v1, compiled: the same equations, with its numbers, sign and rewards."""

from typing import Any

from poise.compiled import Vector
from poise.drawing.shapes import Scene
from poise.errors import PoiseError
from poise.plants.cartpole import Clockwise
from poise.plants.integrators import Plant
from poise.tasks.balance.cartpole import CartPole, CartPoleSettings
from poise.tasks.balance.recipe import PLANNERS
from poise.tasks.balance.task import BalanceCoaching
from poise.tasks.balance.trial import Trial
from poise.tasks.task import TaskSettings

RIG = CartPoleSettings(
    cart_mass=1.0, pole_mass=0.1, half_length=0.5, friction=0.0, inertia="rod", integrator="euler"
)


class GymCartPole(CartPole):
    name = "gym:CartPole-v1"
    Own = TaskSettings  # type: ignore[assignment]  # with another plant it would be no twin
    rig = RIG
    plant_settings = ()
    step_reward = fall_reward = 1.0

    @property
    def plant(self) -> Plant:
        return Clockwise(super().plant)

    def own_limit(self) -> int:
        return 500

    def preset(self, name: str, algo: str) -> dict[str, Any]:
        if algo in PLANNERS:
            return super().preset(name, algo) | {"force_levels": (-1, 1)}
        if name == "textbook":
            return {"bins": (6, 6, 12, 12), "ranges": (2.4, 3.0, 0.2095, 3.5), "steps": 1_000_000}
        return super().preset(name, algo) | {"force_levels": (-1, 1), "steps": 1_000_000}

    def actions(self, coaching: BalanceCoaching) -> tuple[int, ...]:
        if coaching.force_levels != (-1, 1):
            raise PoiseError(f"force_levels does not apply: {self.name} has its own two actions")
        return 0, 1

    def experiments(self) -> dict[str, list[Trial]]:
        return {}  # Gymnasium's own score is its measure

    def scene(self, state: Vector, drive: float) -> Scene:
        return super().scene((state[0], state[1], -state[2], -state[3]), drive)
