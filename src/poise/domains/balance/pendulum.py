"""Balancing a pendulum."""

from math import pi, radians

from poise.agents.agent import Traits
from poise.compile import Vector, put
from poise.control.controllers import LqrSettings
from poise.domains.balance.task import BalanceAids, BalanceTask, weight
from poise.envs.balancing import Balancing, Shaping
from poise.envs.env import Env
from poise.envs.wrappers import Box
from poise.plants.pendulum import Pendulum
from poise.plants.swingup import wrapped
from poise.recipes import balance as recipes
from poise.recipes.plants import quadratic_recipe
from poise.settings import Given, Json


class PendulumAids(BalanceAids):
    position_cost: float = weight("a step's cost at the position limit, by its square root")
    angle_cost: float = weight("a step's cost at the angle limit, or hanging")
    potential: float = weight("the shaping potential's depth at either limit")
    position_lookahead: float = weight("how far the potential extrapolates the position", "s")
    angle_lookahead: float = weight("how far it extrapolates the angle", "s")


class PendulumTask(BalanceTask):
    """Where the pole starts hanging, each step upright pays 1 too."""

    Aids = PendulumAids
    aids: PendulumAids

    @property
    def rig(self) -> Pendulum:
        assert isinstance(self.settings, Pendulum)
        return self.settings

    def plant_env(self) -> Env:
        rig, starts = self.rig, self.starts
        if rig.hangs:  # anywhere that the trials start, and just short of where the angle wraps
            reach = put(starts.reach, 0, max(rig.sizes.positions) * rig.scale[0])
            starts = Box(put(self.origin, 2, pi - reach[2]), reach)
        return Balancing(
            rig.bounded_motion, rig.bounds, starts, radians(rig.angle_limit), float(rig.hangs)
        )

    def shaped(self, env: Env, discount: float) -> Env:
        aids, rig = self.aids, self.rig
        scales = 1 / rig.bounds[0], 1 / min(rig.bounds[2], pi), 1 / rig.input_limit
        costs = aids.position_cost, aids.angle_cost, aids.force_cost
        potential = aids.potential, aids.position_lookahead, aids.angle_lookahead
        return Shaping(env, *scales, *costs, *potential, discount)

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        if not traits.table:
            return quadratic_recipe(preset, LqrSettings().weights(self.rig)[0], self.rig)
        settings = recipes.default if preset == "default" else recipes.textbook
        return settings(self.rig, traits, self.max_steps)

    def interface(self) -> list[str]:
        """What an exported controller takes and gives, in words."""
        rig = self.rig
        units = ["m" if rig.position.unit == "m" else "rad", *["rad"] * rig.poles]
        return [
            f"state[{n}]: {axis}, in {units[n // 2]}{'/s' * (n % 2)}"
            for n, axis in enumerate(rig.axes)
        ] + [*self.signs(), self.pace()]

    def signs(self) -> list[str]:
        name, unit, _ = self.rig.control
        return [
            f"Returns the {name} in {unit}, positive where it makes {self.rig.axes[0]} grow.",
            "Angles are 0 upright. A positive input makes the first grow.",
            *["With x to the right, that is counter-clockwise."] * (self.rig.position.unit == "m"),
        ]

    def state(self, observation: object) -> Vector:
        state = super().state(observation)
        return put(state, 2, wrapped(state[2])) if self.rig.hangs else state

    def own_success(self, state: Vector, ended: bool) -> bool:
        return not ended and abs(state[2]) <= self.rig.limits[2]
