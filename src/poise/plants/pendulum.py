"""What all pendulums share.

A state is a position and its rate, and then each pole's angle and its rate. Angles count from
upright, and a positive input makes the first one grow.
"""

from collections.abc import Mapping
from functools import cache
from math import degrees, inf, pi, radians, sqrt
from typing import ClassVar, Literal, NamedTuple, Self

from pydantic import model_validator

from poise.compile import Vector, put
from poise.compile.trig import SMALL, AnyAngle, SmallAngle, Trigonometry
from poise.plants.hardware import Accelerated, Hardware
from poise.plants.integrators import Motion, Plant
from poise.plants.rig import Derivation, Gauge, Quantity, Rig, flaw
from poise.settings import setting

DEGREE = degrees(1)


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
    calm: Vector = (1, 1, 1, 1)  # factors on the calm law's reach, for a table from experience


def upright_within(limit: float) -> float:
    return setting(limit, "a pole has fallen past this", "degrees", ge=1, le=90)


class Pendulum(Rig):
    angle_limit: float = upright_within(12.0)
    input: Literal["force", "voltage", "acceleration"] | None = setting(
        None, "what a controller sets: the motor's own input, or acceleration"
    )
    acceleration_limit: float | None = flaw(
        "unless set, what the motor's limit gives at rest", "SI", ge=1e-6
    )
    encoder_counts: float | None = flaw("for a turn of a pole", "", le=1e9, multiple_of=1)
    position_resolution: float | None = flaw("one count of the other encoder", "m or degrees")
    angle_offset: float | None = flaw(
        "what the sensor reads at true upright", "degrees", ge=-20, le=20
    )

    rest = "upright"
    position: ClassVar[Quantity]
    sizes: ClassVar[Sizes]
    ranges: ClassVar[Vector]  # that a table covers
    tuning: ClassVar[Tuning] = Tuning()
    legend: ClassVar[tuple[str, dict[str, str], list[str]]] = "", {}, []  # words, symbols, LaTeX

    @model_validator(mode="after")
    def _has_that_input(self) -> Self:
        if self.input not in (None, self.motor.name, "acceleration"):
            raise ValueError(f"input is {self.motor.name} or acceleration")
        if self.acceleration_limit and not self.servo:
            raise ValueError("acceleration_limit does not apply here: it needs input=acceleration")
        return self

    @property
    def position_limit(self) -> float:
        raise NotImplementedError

    @property
    def motor_limit(self) -> float:
        raise NotImplementedError

    @property
    def servo(self) -> bool:
        return self.input == "acceleration"

    @property
    def control(self) -> Quantity:
        unit = "m" if self.position.unit == "m" else "rad"
        return Quantity("acceleration", f"{unit}/s^2") if self.servo else self.motor

    @property
    def input_limit(self) -> float:
        if not self.servo or self.acceleration_limit:
            return self.acceleration_limit or self.motor_limit
        return float(self.equations(AnyAngle()).rates((0.0,) * len(self.axes), self.motor_limit)[1])

    @property
    def hardware(self) -> Hardware:
        counts, step = self.real("encoder_counts"), self.real("position_resolution")
        resolutions = (
            step / self.position.per_si,
            *[2 * pi / counts if counts else 0.0] * self.poles,
        )
        offsets = 0.0, *[radians(self.real("angle_offset"))] * self.poles
        return super().hardware._replace(resolutions=resolutions, offsets=offsets)

    @property
    def gauges(self) -> tuple[Gauge, ...]:
        angles, band = self.angles, self.angle_limit / (1 if self.hangs else 6)
        return (
            Gauge("position", self.position, (0,), self.reach, self.reach / 12),
            Gauge("angle", Quantity("angle", "deg", DEGREE), angles, self.angle_limit, band),
        )

    @property
    def outputs(self) -> tuple[int, ...]:
        return tuple(range(0, len(self.axes), 2))

    @property
    def angles(self) -> tuple[int, ...]:
        return self.outputs[1:]

    @property
    def dear(self) -> Vector:
        """The angle limit, or twice the position limit. Reaching the angle limit within 0.1 s costs
        the same, which damps a pole that is too long."""
        poles = (size for limit in self.limits[2::2] for size in (limit, limit / 0.1))
        return 2 * self.position_limit, inf, *poles

    def derivation(self) -> Derivation | None:
        caption, symbols, equations = self.legend
        leaning = (0.0, 0.0, *(0.3 / pole * (1 - rate) for pole in (1, 2) for rate in (0, 1)))
        diagram = self.scene(leaning[: len(self.axes)], self.input_limit)
        steps = [("Lagrange's equations give", equations)]
        return Derivation(diagram, caption, symbols, steps) if equations else None

    def parameters(self) -> dict[str, float]:
        """The numbers in the equations."""
        return {name: getattr(self, name) or 0.0 for name in self.Plant._fields if name != "trig"}

    def equations(self, trig: Trigonometry) -> Plant:
        own = {"trig": trig} if "trig" in self.Plant._fields else {}
        plant: Plant = self.Plant(**self.parameters(), **own)
        return plant

    @property
    def plant(self) -> Plant:
        return self.driven(AnyAngle())

    def driven(self, trig: Trigonometry) -> Plant:
        return Accelerated(self.equations(trig)) if self.servo else self.equations(trig)

    @property
    def bounded_motion(self) -> Motion:
        """Faster, and right only within the rig's `bounds`."""
        small = not self.hangs and radians(self.angle_limit) <= SMALL
        return self.integrated(self.driven(SmallAngle())) if small else self.motion

    @property
    def bounds(self) -> Vector:
        """Where an episode ends."""
        return put(self.limits, 2, inf) if self.hangs else self.limits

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

    def quantity(self, axis: int) -> Quantity:
        unit = ("deg" if axis > 1 else self.position.unit) + "/s" * (axis % 2)
        name = ("angle", "angular velocity")[axis % 2] if axis > 1 else self.axes[axis]
        return Quantity(name, unit, self.units[axis])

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
    def tempo(self) -> float:
        """How fast the pole swings beside the default rig's, if the rig says."""
        return 1.0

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
        return min(kick, self.motor_limit / standard.motor_limit) * (
            self.input_limit / self.motor_limit
        )
