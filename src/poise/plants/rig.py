"""What a plant declares about itself. It is to be held at the zero state, with one input."""

from collections.abc import Mapping
from math import floor, log10
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from poise.compile import Floats, Vector
from poise.drawing.shapes import Scene
from poise.plants.hardware import Hardware, Sticking
from poise.plants.integrators import INTEGRATORS, Motion
from poise.settings import TaskSettings, setting

LATEST = 64  # samples
FLAWS = (
    "dry_friction",
    "dead_zone",
    "motor_lag",
    "delay",
    "encoder_counts",
    "position_resolution",
    "angle_offset",
)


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


def flaw(about: str, unit: str, **limits: Any) -> float | None:
    """A setting of a real rig, which an ideal one lacks."""
    limits = {"ge": 0, "le": 1e6} | limits
    return setting(None, about, unit, **limits)


class Rig(TaskSettings):
    sample_time: float = sampled_every(0.02)
    integrator: Literal["rk4", "euler"] = setting("rk4", "fourth-order Runge-Kutta, or Euler")
    start_spread: float = setting(
        0.05, "random starts in each coordinate; 0 is from rest", "SI, radians", ge=0, le=1
    )

    dead_zone: float | None = flaw("so much of the input, either way, does nothing", "as the input")
    motor_lag: float | None = flaw("the input's first-order time constant", "s")
    delay: float | None = flaw("from a reading to its input", "s")
    sensor_noise: tuple[Annotated[float, Field(ge=0, le=1e6)], ...] | None = setting(
        None, "the standard deviation of each reading", "m, degrees"
    )
    randomize: float | None = flaw(
        "training draws the plant's numbers within this share", "", le=0.9
    )
    observer: bool | None = setting(
        None, "estimate the state; unless set, if the readings are coarse, noisy, off or late"
    )

    Plant: ClassVar[Any] = None  # the equations as a part, whose fields are among the settings
    axes: ClassVar[tuple[str, ...]]
    motor: ClassVar[Quantity]
    rest: ClassVar[str] = "the zero state"
    picture: ClassVar[str] = "The arrow is its input. The picture is not to scale."
    hangs: ClassVar[bool] = False  # the pole starts below, and may swing all the way round
    has_trials: ClassVar[bool] = True
    suits_a_table: ClassVar[bool] = True
    warning: ClassVar[str] = ""  # for anyone who sets a table on it

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.sensor_noise and len(self.sensor_noise) != len(self.outputs):
            names = ", ".join(self.axes[axis] for axis in self.outputs)
            raise ValueError(f"sensor_noise needs one number each for {names}")
        if self.hardware.dead_zone >= self.input_limit:
            raise ValueError(f"dead_zone must be under the input's limit of {self.input_limit:g}")
        if self.hardware.lateness > LATEST * self.sample_time:
            raise ValueError(f"delay and motor_lag may add up to {LATEST} samples, in seconds")
        if self.hardware.randomize and not self.parameters():
            raise ValueError("randomize needs a plant whose numbers are settings")
        return self

    def real(self, name: str) -> float:
        """A real rig's setting. A user's plant that has a field of that name has its own
        meaning."""
        value = self.__dict__.get(name)
        return float(value) if value and name not in self.parameters() else 0.0

    @property
    def hardware(self) -> Hardware:
        none = (0.0,) * len(self.outputs)
        pairs = zip(self.sensor_noise or none, self.outputs, strict=True)
        noise = tuple(size / self.units[axis] for size, axis in pairs)
        dry, dead, lag, delay, share = map(self.real, Hardware._fields[:5])
        return Hardware(dry, dead, lag, delay, share, none, none, noise)

    @property
    def flaws(self) -> list[str]:
        """The settings in force that the smooth equations leave out."""
        return [name for name in FLAWS if self.real(name)] + ["sensor_noise"] * any(
            self.hardware.noise
        )

    @property
    def changeable(self) -> list[str]:
        """What a trial may change, without telling the controller."""
        return [*self.parameters(), *(name for name in FLAWS if name in type(self).model_fields)]

    @property
    def observed(self) -> bool:
        needed = self.hardware.rough or self.hardware.delay > 0 or any(self.hardware.offsets)
        return needed if self.observer is None else self.observer

    @property
    def control(self) -> Quantity:
        """What a controller sets."""
        return self.motor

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
    def angles(self) -> tuple[int, ...]:
        """Those that are a pole's. Then each axis that is measured is followed by its rate."""
        return ()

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

    def quantity(self, axis: int) -> Quantity:
        """An axis, as people read it."""
        raise NotImplementedError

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
        return self.integrated(self.plant)

    def integrated(self, plant: Plant) -> Motion:
        motion, friction = (
            INTEGRATORS[self.integrator](plant, self.sample_time),
            self.real("dry_friction"),
        )
        return Sticking(motion, plant, friction, self.sample_time) if friction else motion

    @property
    def bounded_motion(self) -> Motion:
        """Perhaps faster, and right only within the `bounds`."""
        return self.motion

    def steps_in(self, seconds: float) -> int:
        return max(1, round(seconds / self.sample_time))

    def changed(self, settings: Mapping[str, object]) -> Self:
        return self.pick({**self.model_dump(exclude_unset=True), **settings}) if settings else self
