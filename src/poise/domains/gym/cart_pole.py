"""Gymnasium's CartPole-v1, compiled: the same equations, with its numbers, sign and rewards."""

from typing import NamedTuple

from poise.agents.agent import Traits
from poise.compile import Vector, part
from poise.compile.trig import Trigonometry
from poise.domains.balance.pendulum import PendulumTask
from poise.domains.task import Facts
from poise.drawing.shapes import Scene
from poise.envs.env import Env, rebuilt
from poise.errors import PoiseError
from poise.plants.cartpole import CartPoleRig
from poise.plants.integrators import Plant
from poise.settings import Given, Json, TaskSettings


@part
class Clockwise(NamedTuple):
    """The same plant with its angle measured the other way, as Gymnasium does."""

    plant: Plant

    def rates(self, state: Vector, force: float) -> Vector:
        x, velocity, angle, spin = state
        rates = self.plant.rates((x, velocity, -angle, -spin), force)
        return rates[0], rates[1], -rates[2], -rates[3]


class ClockwiseRig(CartPoleRig):
    has_trials = False  # Gymnasium's own score is its measure

    def equations(self, trig: Trigonometry) -> Plant:
        return Clockwise(super().equations(trig))

    def scene(self, state: Vector, control: float) -> Scene:
        return super().scene((state[0], state[1], -state[2], -state[3]), control)


class GymCartPole(PendulumTask):
    name = "gym:CartPole-v1"
    Own = TaskSettings  # with another plant it would be no twin
    made_with = ("sutton_barto_reward", "render_mode", "reset_options")
    rig = ClockwiseRig(
        cart_mass=1.0, pole_mass=0.1, half_length=0.5, friction=0, inertia="rod", integrator="euler"
    )

    def declare(self) -> Facts:
        return super().declare()._replace(limit=500)

    @property
    def actions(self) -> tuple[int, ...]:
        if self.aids.force_levels != (-1, 1) or self.aids.calm:
            raise PoiseError(
                f"force_levels and calm do not apply: {self.name} has its own two actions"
            )
        return 0, 1

    def plant_env(self) -> Env:
        return rebuilt(super().plant_env(), step_reward=1.0, fall_reward=1.0)

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        if preset == "textbook" and not traits.model:
            return {"bins": (6, 6, 12, 12), "ranges": (2.4, 3.0, 0.2095, 3.5), "steps": 1_000_000}
        budget = {} if traits.model else {"steps": 300_000}
        return super().recipe(preset, traits, given) | {
            "force_levels": (-1, 1),
            "calm": False,
            **budget,
        }

    def signs(self) -> list[str]:
        return ["Returns 0 to push left, or 1 to push right. The angle is clockwise from upright."]
