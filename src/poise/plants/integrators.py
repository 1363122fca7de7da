"""A plant's motion over one sample time, with the input held."""

from typing import NamedTuple, Protocol

from poise.compile import Vector, inline, part, put


class Plant(Protocol):
    def rates(self, state: Vector, drive: float, /) -> Vector:
        """The state's derivative under a force or a voltage."""


class Motion(Protocol):
    def advance(self, state: Vector, drive: float) -> Vector:
        """The state one sample time later."""


@inline
def moved(state: Vector, rates: Vector, time: float) -> Vector:
    for axis in range(len(state)):
        state = put(state, axis, state[axis] + time * rates[axis])
    return state


@part
class Euler(NamedTuple):
    plant: Plant
    sample_time: float

    def advance(self, state: Vector, drive: float) -> Vector:
        return moved(state, self.plant.rates(state, drive), self.sample_time)


@part
class RungeKutta(NamedTuple):
    """The classical fourth-order method."""

    plant: Plant
    sample_time: float

    def advance(self, state: Vector, drive: float) -> Vector:
        time = self.sample_time
        first = self.plant.rates(state, drive)
        second = self.plant.rates(moved(state, first, time / 2), drive)
        third = self.plant.rates(moved(state, second, time / 2), drive)
        fourth = self.plant.rates(moved(state, third, time), drive)
        total = moved(moved(first, fourth, 1.0), moved(second, third, 1.0), 2.0)
        return moved(state, total, time / 6)


@part
class Held(NamedTuple):
    """Several samples under one input."""

    motion: Motion
    samples: int

    def advance(self, state: Vector, drive: float) -> Vector:
        for _ in range(self.samples):
            state = self.motion.advance(state, drive)
        return state


INTEGRATORS: dict[str, type[Euler | RungeKutta]] = {"rk4": RungeKutta, "euler": Euler}
