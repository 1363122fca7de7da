"""Balancing any rig."""

from typing import Annotated

from pydantic import Field

from poise.compile import Floats, Memory, Vector
from poise.control.calm import calmed
from poise.control.controllers import Saturated, StateFeedback
from poise.domains.balance.wiring import observed, randomized
from poise.domains.task import Facts, Task
from poise.engine.rollout import Policy
from poise.envs.balancing import Balancing
from poise.envs.env import Env
from poise.envs.wrappers import Box, Held, Levels, StartsWithin
from poise.errors import PoiseError
from poise.features.features import Features
from poise.features.quadratic import Quadratic, greedy_gain
from poise.plants.rig import Rig
from poise.settings import Settings, setting

Share = Annotated[float, Field(ge=-1, le=1)]
Extent = Annotated[float, Field(ge=0, le=1e6)]


def weight(about: str, unit: str = "") -> float:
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
    calm: bool = setting(False, "near rest, act by the linear law that fits the table", aid=True)
    calm_ranges: tuple[Annotated[float, Field(gt=0, le=1e9)], ...] | None = setting(
        None, "how far that law reaches on each axis", "SI, radians", aid=True, needs="calm"
    )
    ideal_rig: bool = setting(
        False, "learn without the real rig's flaws, from the true state", aid=True
    )
    hold: int = setting(1, "how long a training step lasts", "samples", aid=True, ge=1, le=1000)
    shaping: bool = setting(False, "learn from costs and a potential, and -1 a fall", aid=True)
    force_cost: float = weight("a step's cost at the input's limit")


class BalanceTask(Task):
    """A fall pays -1."""

    Aids = BalanceAids
    aids: BalanceAids

    @property
    def rig(self) -> Rig:
        assert isinstance(self.settings, Rig)
        return self.settings

    def declare(self) -> Facts:
        rig = self.rig
        random = rig.start_spread or rig.hangs or any(rig.hardware.noise)
        return Facts(rig.steps_in(rig.duration), 0, rig.axes, not random, haste=-1)

    @property
    def levels(self) -> Vector:
        return tuple(level * self.rig.input_limit for level in self.aids.force_levels)

    @property
    def actions(self) -> tuple[float, ...]:
        return self.levels

    @property
    def symmetric(self) -> bool:
        return self.levels == tuple(-level for level in self.levels[::-1])

    @property
    def starts(self) -> Box:
        return Box(self.origin, tuple(self.rig.start_spread * scale for scale in self.rig.scale))

    def plant_env(self) -> Env:
        """The bare plant, with no motor or sensors."""
        return Balancing(self.rig.motion, self.rig.bounds, self.starts)

    def continuous_env(self, memory: Memory) -> Env:
        return observed(self.plant_env(), self.rig, memory)

    def env(self, memory: Memory) -> Env:
        return Levels(self.continuous_env(memory), self.levels)

    def training_env(self, memory: Memory, discount: float) -> Env:
        aids, rig = self.aids, self.rig
        if aids.calm and len(aids.calm_ranges or ()) != len(rig.axes):
            raise PoiseError(
                f"calm needs calm_ranges, with one item each for {', '.join(rig.axes)}"
            )
        task = self.changed(dict.fromkeys([*rig.flaws, "observer"])) if aids.ideal_rig else self
        env = task.plant_env()
        if aids.training_starts is not None:
            if len(aids.training_starts) != len(rig.axes):
                raise PoiseError(f"training_starts needs one item each for {', '.join(rig.axes)}")
            env = StartsWithin(env, Box(self.origin, aids.training_starts), aids.own_starts)
        env = observed(randomized(env, rig, memory), task.rig, memory)
        if aids.hold > 1:
            env = Held(env, aids.hold)
        return Levels(self.shaped(env, discount) if aids.shaping else env, self.levels)

    def controller(self, features: Features, q: Floats) -> Policy | None:
        if isinstance(features, Quadratic):
            return Saturated(StateFeedback(tuple(greedy_gain(q).tolist())), self.rig.input_limit)
        if not (self.aids.calm and self.aids.calm_ranges):
            return None
        return calmed(features, q, self.levels, self.aids.calm_ranges)

    def shaped(self, env: Env, discount: float) -> Env:
        raise NotImplementedError

    def own_success(self, state: Vector, ended: bool) -> bool:
        return not ended

    def pace(self) -> str:
        return f"Call it every {self.rig.sample_time:g} s, and hold its result until the next call."
