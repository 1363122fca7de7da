"""Gymnasium's CartPole-v1, compiled: the same equations, with its numbers, sign and rewards."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from poise.compile import Memory, Vector, part
from poise.domains.balance.task import BalanceAids, BalanceTask
from poise.domains.balance.trial import Trial
from poise.drawing.shapes import Scene
from poise.envs.balancing import Balancing
from poise.errors import PoiseError
from poise.plants.cartpole import CartPoleRig
from poise.plants.integrators import Plant
from poise.recipes.balance import PLANNERS
from poise.settings import TaskSettings


@part
class Clockwise(NamedTuple):
    """The same plant with its angle measured the other way, as Gymnasium does."""

    plant: Plant

    def rates(self, state: Vector, force: float) -> Vector:
        x, velocity, angle, spin = state
        rates = self.plant.rates((x, velocity, -angle, -spin), force)
        return rates[0], rates[1], -rates[2], -rates[3]


class ClockwiseRig(CartPoleRig):
    @property
    def plant(self) -> Any:
        return Clockwise(super().plant)

    def scene(self, state: Vector, drive: float) -> Scene:
        return super().scene((state[0], state[1], -state[2], -state[3]), drive)


class GymCartPole(BalanceTask):
    name = "gym:CartPole-v1"
    Own = TaskSettings  # with another plant it would be no twin
    rig = ClockwiseRig(
        cart_mass=1.0, pole_mass=0.1, half_length=0.5, friction=0, inertia="rod", integrator="euler"
    )

    def dynamics(self, memory: Memory, aid_settings: BalanceAids) -> Balancing:
        return super().dynamics(memory, aid_settings)._replace(step_reward=1.0, fall_reward=1.0)

    def signs(self) -> list[str]:
        return ["Returns 0 to push left, or 1 to push right. The angle is clockwise from upright."]

    def own_limit(self) -> int:
        return 500

    def preset(self, name: str, algo: str, given: Mapping[str, Any]) -> dict[str, Any]:
        if algo in PLANNERS:
            return super().preset(name, algo, given) | {"force_levels": (-1, 1)}
        if name == "textbook":
            return {"bins": (6, 6, 12, 12), "ranges": (2.4, 3.0, 0.2095, 3.5), "steps": 1_000_000}
        return super().preset(name, algo, given) | {"force_levels": (-1, 1), "steps": 300_000}

    def actions(self, aid_settings: BalanceAids) -> tuple[int, ...]:
        if aid_settings.force_levels != (-1, 1):
            raise PoiseError(f"force_levels does not apply: {self.name} has its own two actions")
        return 0, 1

    def experiments(self) -> dict[str, list[Trial]]:
        return {}  # Gymnasium's own score is its measure
