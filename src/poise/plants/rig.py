"""What a plant declares about itself.

Its state is a position and its rate, and then each pole's angle and its rate. Angles count from
upright, and a positive input makes the first one grow.
"""

from collections.abc import Mapping
from functools import cache
from math import degrees, inf, radians, sqrt
from typing import Any, ClassVar, Literal, NamedTuple, Self

from poise.compile import Vector, put
from poise.compile.trig import SMALL, AnyAngle, SmallAngle, Trigonometry
from poise.drawing.shapes import Scene
from poise.plants.integrators import INTEGRATORS, Motion, Plant
from poise.settings import TaskSettings, setting


class Quantity(NamedTuple):
    name: str
    unit: str  # that people read
    per_si: float = 1.0

    def __str__(self) -> str:
        return f"{self.name} ({self.unit})"


class Sizes(NamedTuple):
    """Of the standard trials on the default rig, in the units that people read."""

    angles: tuple[float | Vector, ...]  # one for all poles, or one for each
    positions: Vector
    pushes: Vector
    poles: Vector = ()  # factors on the length


class Tuning(NamedTuple):
    """A plant's changes to the cart-pole's recipes."""

    shared: Mapping[str, object] = {}
    given_model: Mapping[str, object] = {}  # for a planner that is given the equations
    learned_model: Mapping[str, object] = {}  # and for one that fits its own


class Derivation(NamedTuple):
    diagram: Scene
    caption: str
    symbols: dict[str, str]  # for the settings
    steps: list[tuple[str, list[str]]]  # a sentence, and formulas in LaTeX


DEGREE = degrees(1)


def positive(default: float, about: str, unit: str) -> float:
    return setting(default, about, unit, ge=1e-6, le=1e6)


def not_negative(default: float, about: str, unit: str) -> float:
    return setting(default, about, unit, ge=0, le=1e6)


def sampled_every(seconds: float) -> float:
    return setting(seconds, "how long an input is held", "s", ge=1e-4, le=1)


def upright_within(limit: float) -> float:
    return setting(limit, "a pole has fallen past this", "degrees", ge=1, le=90)


class Rig(TaskSettings):
    sample_time: float = sampled_every(0.02)
    integrator: Literal["rk4", "euler"] = setting("rk4", "fourth-order Runge-Kutta, or Euler")
    angle_limit: float = upright_within(12.0)
    start_spread: float = setting(
        0.05, "random starts in each coordinate; 0 is from rest", "SI, radians", ge=0, le=1
    )

    Plant: ClassVar[Any]  # the equations, whose fields are among the settings
    axes: ClassVar[tuple[str, ...]]
    position: ClassVar[Quantity]
    input: ClassVar[Quantity]
    sizes: ClassVar[Sizes]
    ranges: ClassVar[Vector]  # that a table covers
    tuning: ClassVar[Tuning] = Tuning()
    hangs: ClassVar[bool] = False  # the pole starts below, and may swing all the way round
    has_trials: ClassVar[bool] = True
    warning: ClassVar[str] = ""  # for anyone who sets a table on it
    legend: ClassVar[tuple[str, dict[str, str], list[str]]] = "", {}, []  # words, symbols, LaTeX

    @property
    def position_limit(self) -> float:
        raise NotImplementedError

    @property
    def input_limit(self) -> float:
        raise NotImplementedError

    def scene(self, state: Vector, control: float) -> Scene:
        raise NotImplementedError

    def longer(self, times: float) -> dict[str, float]:
        """The settings of a pole with the same mass, so many times as long; none if unknown."""
        return {}

    def derivation(self) -> Derivation | None:
        caption, symbols, equations = self.legend
        leaning = (0.0, 0.0, *(0.3 / pole * (1 - rate) for pole in (1, 2) for rate in (0, 1)))
        diagram = self.scene(leaning[: len(self.axes)], self.input_limit)
        steps = [("Lagrange's equations give", equations)]
        return Derivation(diagram, caption, symbols, steps) if equations else None

    def parameters(self) -> dict[str, float]:
        """The numbers in the equations."""
        return {name: getattr(self, name) for name in self.Plant._fields if name != "trig"}

    def equations(self, trig: Trigonometry) -> Plant:
        own = {"trig": trig} if "trig" in self.Plant._fields else {}
        plant: Plant = self.Plant(**self.parameters(), **own)
        return plant

    @property
    def plant(self) -> Plant:
        return self.equations(AnyAngle())

    @property
    def motion(self) -> Motion:
        return INTEGRATORS[self.integrator](self.plant, self.sample_time)

    @property
    def bounded_motion(self) -> Motion:
        """Faster, and right only within the rig's `bounds`."""
        small = not self.hangs and radians(self.angle_limit) <= SMALL
        short = INTEGRATORS[self.integrator](self.equations(SmallAngle()), self.sample_time)
        return short if small else self.motion

    @property
    def bounds(self) -> Vector:
        """Where an episode ends."""
        return put(self.limits, 2, inf) if self.hangs else self.limits

    def steps_in(self, seconds: float) -> int:
        return max(1, round(seconds / self.sample_time))

    def changed(self, settings: Mapping[str, object]) -> Self:
        return self.pick({**self.model_dump(exclude_unset=True), **settings}) if settings else self

    @property
    def limits(self) -> Vector:
        return self.position_limit, inf, *(radians(self.angle_limit), inf) * self.poles

    @property
    def reach(self) -> float:
        """The position's limit, in the unit that people read."""
        return self.position_limit * self.position.per_si

    @property
    def poles(self) -> int:
        return len(self.axes) // 2 - 1

    @property
    def units(self) -> Vector:
        """What people read, for each SI unit of the state."""
        return (self.position.per_si,) * 2 + (DEGREE,) * 2 * self.poles

    @classmethod
    @cache
    def standard(cls) -> Self:
        return cls()

    @property
    def scale(self) -> Vector:
        """The size of each axis beside the default rig's. Starts, trials and tables follow it."""
        standard = self.standard()
        position = self.position_limit / standard.position_limit
        angle = 1.0 if self.hangs else self.angle_limit / standard.angle_limit
        # At a given acceleration, the speed reached goes with the root of the distance.
        return position, sqrt(position), *(angle, sqrt(angle)) * self.poles

    @property
    def mass(self) -> float:
        """All that a push has to move, if the rig says."""
        return 1.0

    @property
    def strength(self) -> float:
        """The size of pushes beside the default rig's: the same kick to the speed, or less where
        there is less room to catch it, or a weaker motor."""
        standard = self.standard()
        kick = self.mass / standard.mass * min(1, *self.scale[1:3])
        return min(kick, self.input_limit / standard.input_limit)
