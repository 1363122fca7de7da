"""What a plant declares about itself. It is to be held at the zero state, with one input."""

from collections.abc import Mapping
from math import floor, log10
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np

from poise.compile import Floats, Vector
from poise.drawing.shapes import Scene
from poise.plants.integrators import INTEGRATORS, Motion, Plant
from poise.settings import TaskSettings, setting


class Quantity(NamedTuple):
    name: str
    unit: str  # that people read
    per_si: float = 1.0

    def __str__(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def written(self, size: float, form: str = ".3g") -> str:
        return f"{size:{form}} {self.unit}".rstrip()


def form_for(limit: float) -> str:
    """With enough decimals to show a thousandth of this."""
    return f".{max(0, 3 - floor(log10(limit)))}f"


class Gauge(NamedTuple):
    """A coordinate that has a limit, and that trials therefore watch. Sizes are as people read."""

    key: str
    quantity: Quantity
    axes: tuple[int, ...]  # it shows whichever of these is largest
    limit: float
    band: float  # within which it has settled

    @property
    def form(self) -> str:
        return form_for(self.limit)

    def read(self, states: Floats) -> Floats:
        own = states[:, self.axes]
        return np.asarray(own[np.arange(len(own)), abs(own).argmax(axis=1)] * self.quantity.per_si)


class Derivation(NamedTuple):
    diagram: Scene
    caption: str
    symbols: dict[str, str]  # for the settings
    steps: list[tuple[str, list[str]]]  # a sentence, and formulas in LaTeX


def positive(default: float, about: str, unit: str) -> float:
    return setting(default, about, unit, ge=1e-6, le=1e6)


def not_negative(default: float, about: str, unit: str) -> float:
    return setting(default, about, unit, ge=0, le=1e6)


def sampled_every(seconds: float) -> float:
    return setting(seconds, "how long an input is held", "s", ge=1e-5, le=1e4)


class Rig(TaskSettings):
    sample_time: float = sampled_every(0.02)
    integrator: Literal["rk4", "euler"] = setting("rk4", "fourth-order Runge-Kutta, or Euler")
    start_spread: float = setting(
        0.05, "random starts in each coordinate; 0 is from rest", "SI, radians", ge=0, le=1
    )

    axes: ClassVar[tuple[str, ...]]
    input: ClassVar[Quantity]
    rest: ClassVar[str] = "the zero state"
    picture: ClassVar[str] = "The arrow is its input. The picture is not to scale."
    hangs: ClassVar[bool] = False  # the pole starts below, and may swing all the way round
    has_trials: ClassVar[bool] = True
    suits_a_table: ClassVar[bool] = True
    warning: ClassVar[str] = ""  # for anyone who sets a table on it

    @property
    def input_limit(self) -> float:
        raise NotImplementedError

    @property
    def limits(self) -> Vector:
        """Of each axis, or infinity."""
        raise NotImplementedError

    @property
    def bounds(self) -> Vector:
        """Where an episode ends."""
        return self.limits

    @property
    def gauges(self) -> tuple[Gauge, ...]:
        raise NotImplementedError

    @property
    def outputs(self) -> tuple[int, ...]:
        """The axes that sensors measure."""
        raise NotImplementedError

    @property
    def dear(self) -> Vector:
        """On each axis, the size that LQR by default weighs as much as full input."""
        raise NotImplementedError

    @property
    def scale(self) -> Vector:
        """Of each axis, for the spread of the starts."""
        raise NotImplementedError

    @property
    def units(self) -> Vector:
        """What people read, for each unit of the state."""
        return (1.0,) * len(self.axes)

    @property
    def duration(self) -> float:
        """Of an episode or a trial, in seconds."""
        return 20.0

    def scene(self, state: Vector, control: float) -> Scene:
        raise NotImplementedError

    def longer(self, times: float) -> dict[str, float]:
        """The settings of a pole with the same mass, so many times as long; none if unknown."""
        return {}

    def derivation(self) -> Derivation | None:
        return None

    def parameters(self) -> dict[str, float]:
        """The numbers in the equations."""
        raise NotImplementedError

    @property
    def plant(self) -> Plant:
        raise NotImplementedError

    @property
    def motion(self) -> Motion:
        return INTEGRATORS[self.integrator](self.plant, self.sample_time)

    @property
    def bounded_motion(self) -> Motion:
        """Perhaps faster, and right only within the `bounds`."""
        return self.motion

    def steps_in(self, seconds: float) -> int:
        return max(1, round(seconds / self.sample_time))

    def changed(self, settings: Mapping[str, object]) -> Self:
        return self.pick({**self.model_dump(exclude_unset=True), **settings}) if settings else self
