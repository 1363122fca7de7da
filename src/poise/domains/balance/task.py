"""Balancing any rig."""

import logging
from collections.abc import Mapping
from math import inf, pi, radians
from typing import Annotated, Any, Self

from pydantic import Field

from poise.compile import Memory, Vector, put
from poise.domains.balance.trial import Protocol, Trial
from poise.domains.task import Task
from poise.envs.balancing import Balancing, Box, Shaped, Unshaped
from poise.errors import PoiseError
from poise.plants.cartpole import CartPoleRig
from poise.plants.double import DoubleRig
from poise.plants.integrators import Held
from poise.plants.rig import Rig
from poise.plants.rotary import RotaryRig
from poise.plants.swingup import SwingUpRig, wrapped
from poise.recipes import balance as recipe
from poise.settings import Settings, setting

Share = Annotated[float, Field(ge=-1, le=1)]
Extent = Annotated[float, Field(ge=0, le=1e6)]


def _weight(about: str, unit: str = "") -> Any:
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

    AidSettings = BalanceAids
    haste = -1

    @property
    def rig(self) -> Rig:
        rig: Rig = self.settings
        return rig

    @property
    def axes(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.rig.axes

    @property
    def deterministic(self) -> bool:  # type: ignore[override]
        return not (self.rig.start_spread or self.rig.hangs)

    @property
    def plant_settings(self) -> tuple[str, ...]:
        return tuple(name for name in self.rig.Plant._fields if name in self.Own.model_fields)

    @property
    def bounds(self) -> Vector:
        """Where an episode ends."""
        return put(self.rig.limits, 2, inf) if self.rig.hangs else self.rig.limits

    @property
    def protocol(self) -> Protocol:
        return Protocol(self.rig)

    def experiments(self) -> dict[str, list[Trial]]:
        return self.protocol.experiments()

    def trials(self) -> list[Trial]:
        return [trial for trials in self.experiments().values() for trial in trials]

    def altered(self, trial: Trial) -> Self:
        """The rig as a trial has it."""
        task = self.changed(trial.changes) if trial.changes else self
        return task if trial.stretch == 1 else task.changed(task.rig.longer(trial.stretch))

    def own_limit(self) -> int:
        return self.steps_in(20.0)

    def steps_in(self, seconds: float) -> int:
        return max(1, round(seconds / self.rig.sample_time))

    def preset(self, name: str, algo: str, given: Mapping[str, Any]) -> dict[str, Any]:
        settings = recipe.default if name == "default" else recipe.textbook
        return settings(self.rig, algo, self.max_steps)

    def interface(self) -> list[str]:
        """What an exported controller takes and gives, in words."""
        rig = self.rig
        units = ["m" if rig.position.unit == "m" else "rad", *["rad"] * rig.poles]
        return [
            f"state[{n}]: {axis}, in {units[n // 2]}{'/s' * (n % 2)}"
            for n, axis in enumerate(rig.axes)
        ] + self.signs()

    def signs(self) -> list[str]:
        name, unit, _ = self.rig.drive
        return [
            f"Returns the {name} in {unit}, which is positive where it makes {self.axes[0]} grow.",
            "Angles are 0 upright. A positive input makes the first grow.",
            *["With x to the right, that is counter-clockwise."] * (self.rig.position.unit == "m"),
        ]

    def check(self) -> None:
        super().check()
        if self.rig.warning:
            logging.getLogger("poise").warning(self.rig.warning)

    def drives(self, aid_settings: BalanceAids) -> Vector:
        return tuple(level * self.rig.drive_limit for level in aid_settings.force_levels)

    def actions(self, aid_settings: BalanceAids) -> tuple[Any, ...]:
        return self.drives(aid_settings)

    def symmetric(self, aid_settings: BalanceAids) -> bool:
        return self.drives(aid_settings) == tuple(
            -drive for drive in self.drives(aid_settings)[::-1]
        )

    def state(self, observation: Any) -> Vector:
        state = super().state(observation)
        return put(state, 2, wrapped(state[2])) if self.rig.hangs else state

    def own_success(self, state: Vector, ended: bool) -> bool:
        return not ended and abs(state[2]) <= self.rig.limits[2]

    def dynamics(self, memory: Memory, aid_settings: BalanceAids) -> Balancing:
        rig = self.rig
        starts = Box(self.origin, tuple(rig.start_spread * scale for scale in rig.scale))
        if rig.hangs:  # anywhere that the trials start, and just short of where the angle wraps
            reach = put(starts.reach, 0, max(rig.sizes.positions) * rig.scale[0])
            starts = Box(put(self.origin, 2, pi - reach[2]), reach)
        return Balancing(
            rig.motion,
            self.drives(aid_settings),
            self.bounds,
            starts,
            spread=starts,
            own_starts=1.0,
            upright=radians(rig.angle_limit),
            step_reward=float(rig.hangs),
            fall_reward=-1.0,
            shaping=Unshaped(),
        )

    def coached(self, memory: Memory, aid_settings: BalanceAids, discount: float) -> Balancing:
        dynamics = self.dynamics(memory, aid_settings)
        if aid_settings.training_starts is not None:
            if len(aid_settings.training_starts) != len(self.axes):
                raise PoiseError(f"training_starts needs one item each for {', '.join(self.axes)}")
            spread = Box(self.origin, aid_settings.training_starts)
            dynamics = dynamics._replace(spread=spread, own_starts=aid_settings.own_starts)
        if aid_settings.hold > 1:
            dynamics = dynamics._replace(motion=Held(dynamics.motion, aid_settings.hold))
        if aid_settings.shaping:
            dynamics = dynamics._replace(shaping=self._shaping(aid_settings, discount))
        return dynamics

    def _shaping(self, aid_settings: BalanceAids, discount: float) -> Shaped:
        return Shaped(
            per_position=1 / self.bounds[0],
            per_angle=1 / min(self.bounds[2], pi),
            per_drive=1 / self.rig.drive_limit,
            position_cost=aid_settings.position_cost,
            angle_cost=aid_settings.angle_cost,
            drive_cost=aid_settings.force_cost,
            potential=aid_settings.potential,
            position_lookahead=aid_settings.position_lookahead,
            angle_lookahead=aid_settings.angle_lookahead,
            discount=discount,
        )


class CartPole(BalanceTask):
    name, Own = "cartpole", CartPoleRig


class SwingUp(BalanceTask):
    name, Own = "swingup", SwingUpRig


class Rotary(BalanceTask):
    name, Own = "rotary", RotaryRig


class Double(BalanceTask):
    name, Own = "double", DoubleRig
