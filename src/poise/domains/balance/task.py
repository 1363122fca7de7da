"""Balancing any rig."""

import logging
from math import pi, radians
from typing import Annotated

from pydantic import Field

from poise.agents.agent import Traits
from poise.compile import Memory, Vector, put
from poise.domains.task import Facts, Task
from poise.envs.balancing import Balancing, Shaping
from poise.envs.env import Env
from poise.envs.wrappers import Box, Held, Levels, StartsWithin
from poise.errors import PoiseError
from poise.plants.rig import Rig
from poise.plants.swingup import wrapped
from poise.recipes import balance as recipes
from poise.settings import Given, Json, Settings, setting

Share = Annotated[float, Field(ge=-1, le=1)]
Extent = Annotated[float, Field(ge=0, le=1e6)]


def _weight(about: str, unit: str = "") -> float:
    return setting(0.0, about, unit, aid=True, needs="shaping", ge=0, le=1e3)


class BalanceAids(Settings):
    force_levels: tuple[Share, ...] = setting(
        (-1.0, 1.0), "the actions, as shares of the limit", aid=True, min_length=2, max_length=32
    )
    training_starts: tuple[Extent, ...] | None = setting(
        None, "spread training starts this far on each axis", "SI, radians", aid=True
    )
    own_starts: float = setting(
        0.0, "the share that keep to the task's own", aid=True, needs="training_starts", ge=0, le=1
    )
    hold: int = setting(1, "how long a training step lasts", "samples", aid=True, ge=1, le=1000)
    shaping: bool = setting(False, "learn from costs and a potential, and -1 a fall", aid=True)
    position_cost: float = _weight("a step's cost at the position limit, by its square root")
    angle_cost: float = _weight("a step's cost at the angle limit, or hanging")
    force_cost: float = _weight("a step's cost at the input's limit")
    potential: float = _weight("the shaping potential's depth at either limit")
    position_lookahead: float = _weight("how far the potential extrapolates the position", "s")
    angle_lookahead: float = _weight("how far it extrapolates the angle", "s")


class BalanceTask(Task):
    """A fall pays -1. Where the pole starts hanging, each step upright pays 1 too."""

    Aids = BalanceAids
    aids: BalanceAids

    @property
    def rig(self) -> Rig:
        assert isinstance(self.settings, Rig)
        return self.settings

    def declare(self) -> Facts:
        rig = self.rig
        return Facts(rig.steps_in(20.0), 0, rig.axes, not (rig.start_spread or rig.hangs), haste=-1)

    @property
    def levels(self) -> Vector:
        return tuple(level * self.rig.input_limit for level in self.aids.force_levels)

    @property
    def actions(self) -> tuple[float, ...]:
        return self.levels

    @property
    def symmetric(self) -> bool:
        return self.levels == tuple(-level for level in self.levels[::-1])

    def plant_env(self) -> Env:
        """With the control input as its action."""
        rig = self.rig
        starts = Box(self.origin, tuple(rig.start_spread * scale for scale in rig.scale))
        if rig.hangs:  # anywhere that the trials start, and just short of where the angle wraps
            reach = put(starts.reach, 0, max(rig.sizes.positions) * rig.scale[0])
            starts = Box(put(self.origin, 2, pi - reach[2]), reach)
        return Balancing(
            rig.bounded_motion, rig.bounds, starts, radians(rig.angle_limit), float(rig.hangs)
        )

    def env(self, memory: Memory) -> Env:
        return Levels(self.plant_env(), self.levels)

    def training_env(self, memory: Memory, discount: float) -> Env:
        env, aids, rig = self.plant_env(), self.aids, self.rig
        if aids.hold > 1:
            env = Held(env, aids.hold)
        if aids.shaping:
            scales = 1 / rig.bounds[0], 1 / min(rig.bounds[2], pi), 1 / rig.input_limit
            costs = aids.position_cost, aids.angle_cost, aids.force_cost
            potential = aids.potential, aids.position_lookahead, aids.angle_lookahead
            env = Shaping(env, *scales, *costs, *potential, discount)
        if aids.training_starts is not None:
            if len(aids.training_starts) != len(rig.axes):
                raise PoiseError(f"training_starts needs one item each for {', '.join(rig.axes)}")
            env = StartsWithin(env, Box(self.origin, aids.training_starts), aids.own_starts)
        return Levels(env, self.levels)

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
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

    def pace(self) -> str:
        return f"Call it every {self.rig.sample_time:g} s, and hold its result until the next call."

    def signs(self) -> list[str]:
        name, unit, _ = self.rig.input
        return [
            f"Returns the {name} in {unit}, positive where it makes {self.rig.axes[0]} grow.",
            "Angles are 0 upright. A positive input makes the first grow.",
            *["With x to the right, that is counter-clockwise."] * (self.rig.position.unit == "m"),
        ]

    def check(self) -> None:
        super().check()
        if self.rig.warning:
            logging.getLogger("poise").warning(self.rig.warning)

    def state(self, observation: object) -> Vector:
        state = super().state(observation)
        return put(state, 2, wrapped(state[2])) if self.rig.hangs else state

    def own_success(self, state: Vector, ended: bool) -> bool:
        return not ended and abs(state[2]) <= self.rig.limits[2]
