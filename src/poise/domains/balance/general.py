"""Any plant with one input. All follows from the names and limits that a user gives."""

import logging
from contextlib import suppress
from functools import lru_cache
from math import ceil, inf
from typing import ClassVar, NamedTuple

import numpy as np

from poise.agents.agent import Traits
from poise.compile import Vector
from poise.control.controllers import LqrSettings, model_of
from poise.control.linear import Linear
from poise.domains.balance.task import BalanceAids, BalanceTask, weight
from poise.domains.task import Facts
from poise.drawing import shapes
from poise.envs.balancing import StateCosts, fallen
from poise.envs.env import Env
from poise.errors import PoiseError, trying
from poise.plants.integrators import INTEGRATORS, LinearMotion, Motion, Plant, Substeps
from poise.plants.own import InPython, LinearSystem, Rates, called
from poise.plants.rig import Gauge, Quantity, Rig
from poise.recipes.plants import quadratic_recipe, table_recipe
from poise.settings import Given, Json, setting

FAINT = 100  # LQR weighs a state that has no limit as if it had one so many times the largest
SURVEY_STEPS = 3000


class Description(NamedTuple):
    """Each has an item for each state, and then one for the input."""

    limits: list[float]
    names: list[str]
    units: list[str]


class GeneralRig(Rig):
    start_spread: float = setting(0.05, "random starts, as a share of each limit", ge=0, le=1)

    suits_a_table = False
    picture = "Each limited state is shown between its limits, and the input is shown last."
    described: ClassVar[Description]
    function: ClassVar[list[Rates]]  # a list, or it would become a method; empty for a part

    @property
    def input_limit(self) -> float:
        return self.described.limits[-1]

    @property
    def limits(self) -> Vector:
        return tuple(self.described.limits[:-1])

    @property
    def outputs(self) -> tuple[int, ...]:
        return tuple(axis for axis, limit in enumerate(self.limits) if limit < inf)

    @property
    def gauges(self) -> tuple[Gauge, ...]:
        return tuple(
            Gauge(f"state-{n}", self.quantity(n), (n,), self.limits[n], self.limits[n] / 20)
            for n in self.outputs
        )

    def quantity(self, axis: int) -> Quantity:
        return Quantity(self.described.names[axis], self.described.units[axis])

    @property
    def dear(self) -> Vector:
        """With no weight at all, a state such as a wheel's speed would be left to drift."""
        largest = max(self.limits[axis] for axis in self.outputs)
        return tuple(limit if limit < inf else FAINT * max(largest, 1) for limit in self.limits)

    @property
    def scale(self) -> Vector:
        return tuple(limit if limit < inf else 0.0 for limit in self.limits)

    @property
    def duration(self) -> float:
        return max(20.0, 1000 * self.sample_time)

    def parameters(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in getattr(self.Plant, "_fields", ())}

    @property
    def plant(self) -> Plant:
        plant: Plant = (
            InPython(*self.function) if self.function else self.Plant(**self.parameters())
        )
        return plant

    @property
    def linear(self) -> LinearSystem | None:
        return next((each for each in self.function if isinstance(each, LinearSystem)), None)

    @property
    def motion(self) -> Motion:
        axes = len(self.axes)
        if self.linear and self.integrator == "rk4":  # exactly, then
            a, b, *_ = Linear(self.linear.a, self.linear.b).sampled(self.sample_time)
            return LinearMotion(np.vstack([a.T - np.eye(axes), b, np.zeros(axes)]))
        plant = self.Plant(**self.parameters()) if self.Plant else called(self.function[0], axes)
        count = _substeps(self) if self.integrator == "rk4" else 1
        motion = INTEGRATORS[self.integrator](plant, self.sample_time / count)
        return motion if count == 1 else Substeps(motion, count)

    def scene(self, state: Vector, control: float) -> shapes.Scene:
        """A slider for each limited state, and one for the input, each between its limits."""
        shares = [state[n] / self.limits[n] for n in self.outputs] + [control / self.input_limit]
        parts: list[shapes.Shape] = []
        for row, share in enumerate(shares):
            y, colour = -0.2 * row, shapes.RED if row == len(shares) - 1 else shapes.BLUE
            parts += [
                shapes.Line(((x, y - 0.04), (x, y + 0.04)), 0.008, shapes.GREY) for x in (-1, 0, 1)
            ]
            parts.append(shapes.Line(((-1, y), (1, y)), 0.008, shapes.GREY))
            parts.append(shapes.Disc((float(np.clip(share, -1.05, 1.05)), y), 0.04, colour))
        return shapes.Scene((-1.2, 0.05 - 0.2 * len(shares)), (1.2, 0.15), parts)


@lru_cache(maxsize=16)
def _substeps(rig: Rig) -> int:
    """So that the fastest mode moves by under half a radian in each."""
    with suppress(PoiseError):  # it has no linear model
        return min(max(1, ceil(2 * abs(model_of(rig).poles()).max() * rig.sample_time)), 1000)
    return 1


class GeneralAids(BalanceAids):
    state_cost: float = weight("a step's cost for each state that is at its limit")


class GeneralTask(BalanceTask):
    Aids = GeneralAids
    aids: GeneralAids

    @property
    def rig(self) -> GeneralRig:
        assert isinstance(self.settings, GeneralRig)
        return self.settings

    def declare(self) -> Facts:
        exact = self.rig.linear and self.rig.integrator == "rk4"
        return super().declare()._replace(serial=not (self.rig.Plant or exact))

    def check(self) -> None:
        super().check()
        with suppress(PoiseError):  # it has no linear model
            growth = model_of(self.rig).poles().real.max()
            if growth * self.rig.sample_time > 1:
                logging.getLogger("poise").warning(
                    f"{self.name} falls faster than it is sampled: try "
                    f"sample_time={0.1 / growth:.1g}."
                )

    def shaped(self, env: Env, discount: float) -> Env:
        costs = tuple(self.aids.state_cost / limit for limit in self.rig.limits)
        return StateCosts(env, costs, self.aids.force_cost / self.rig.input_limit)

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        if not traits.table:
            return quadratic_recipe(preset, LqrSettings().weights(self.rig)[0], self.rig)
        with trying(f"the plant {self.name}"):
            return table_recipe(preset, traits, self.rig, *_survey(self.rig))

    def interface(self) -> list[str]:
        _, names, units = self.rig.described
        *states, control = (str(Quantity(*pair)) for pair in zip(names, units, strict=True))
        returns = f"Returns {control}, within {self.rig.input_limit:g} either way."
        return [*(f"state[{n}]: {state}" for n, state in enumerate(states)), returns, self.pace()]


@lru_cache(maxsize=16)
def _survey(rig: Rig) -> tuple[list[float], float]:
    """How far each axis goes before a fall, and in how many samples, with one input held."""
    rng, motion, ends = np.random.default_rng(0), rig.motion, list[Vector]()
    steps = 0
    while steps < SURVEY_STEPS or len(ends) < 5:
        state, control = (0.0,) * len(rig.axes), rng.uniform(-0.6, 0.6) * rig.input_limit
        for _ in range(SURVEY_STEPS):
            state, steps = motion.advance(state, control), steps + 1
            if fallen(state, rig.bounds):
                break
        ends.append(state)
    seen = np.nan_to_num(np.quantile(np.abs(ends), 0.7, axis=0))
    return [float(f"{size:.2g}") or 1.0 for size in seen], 3 * steps / len(ends)
