"""What stands between a plant's equations and a real rig, and the parts of that which are
physics."""

from typing import Any, NamedTuple

import numpy as np

from poise.compile import Floats, Part, Vector, inline, put
from poise.plants.integrators import Motion, Plant, moved


class Hardware(NamedTuple):
    """A rig's settings, in SI units and radians. The last three have an item for each sensor."""

    dry_friction: float
    dead_zone: float
    motor_lag: float
    delay: float
    randomize: float
    resolutions: Vector
    offsets: Vector
    noise: Vector

    @property
    def lateness(self) -> float:
        return self.delay + self.motor_lag

    @property
    def rough(self) -> bool:
        """Whether its readings are too coarse to take for the state."""
        return any((*self.resolutions, *self.noise))


@inline
def holding(velocity: Any, free: Any, per_force: Any, time: float, most: float) -> Any:
    """Dry friction: the force that would stop the cart in this time, if it is strong enough.
    `free` is the acceleration without it. It takes numbers or arrays."""
    return np.minimum(np.maximum(-(velocity / time + free) / per_force, -most), most)


class Sticking(Part):
    motion: Motion
    plant: Plant
    friction: float
    sample_time: float

    def advance(self, state: Vector, control: float) -> Vector:
        free = self.plant.rates(state, control)[1]
        per_force = self.plant.rates(state, control + 1.0)[1] - free
        friction = float(holding(state[1], free, per_force, self.sample_time, self.friction))
        after = self.motion.advance(state, control + friction)
        if abs(friction) == self.friction:
            return after
        return put(put(after, 0, state[0] + state[1] * self.sample_time / 2), 1, 0.0)


class Accelerated(Part):
    """A servo drive gives whatever force makes the first coordinate accelerate as it is told."""

    plant: Plant

    def rates(self, state: Vector, acceleration: float) -> Vector:
        free = self.plant.rates(state, 0.0)
        per_force = moved(self.plant.rates(state, 1.0), free, -1.0)
        return moved(free, per_force, (acceleration - free[1]) / per_force[1])


class Varied(Part):
    """A plant whose numbers are each times a factor, which may change between episodes."""

    plant: Any
    numbers: Vector
    others: Any  # the rest of its fields
    factors: Floats

    def rates(self, state: Vector, control: float) -> Vector:
        numbers = self.numbers
        for index in range(len(numbers)):
            numbers = put(numbers, index, numbers[index] * self.factors[index])
        rates: Vector = type(self.plant)(*(numbers + self.others)).rates(state, control)
        return rates


def varied(part: Any, kind: type, factors: Floats) -> Any:
    """A motion, with each plant of this kind in it made `Varied`."""
    if isinstance(part, kind):
        fields: Any = part
        return Varied(part, fields[: len(factors)], fields[len(factors) :], factors)
    if hasattr(part, "_fields"):
        return type(part)(*(varied(member, kind, factors) for member in part))
    return part
