"""A plant's motion over one sample time, with the input held."""

from typing import NamedTuple, Protocol

from poise.compile import Floats, Vector, inline, part, put
from poise.compile.numbers import fused


class Plant(Protocol):
    def rates(self, state: Vector, control: float, /) -> Vector:
        """The state's derivative under a force or a voltage."""


class Motion(Protocol):
    def advance(self, state: Vector, control: float) -> Vector:
        """The state one sample time later."""


@inline
def moved(state: Vector, rates: Vector, time: float) -> Vector:
    for axis in range(len(state)):
        state = put(state, axis, fused(time, rates[axis], state[axis]))
    return state


@part
class Euler(NamedTuple):
    plant: Plant
    sample_time: float

    def advance(self, state: Vector, control: float) -> Vector:
        return moved(state, self.plant.rates(state, control), self.sample_time)


@part
class RungeKutta(NamedTuple):
    """The classical fourth-order method."""

    plant: Plant
    sample_time: float

    def advance(self, state: Vector, control: float) -> Vector:
        time = self.sample_time
        first = self.plant.rates(state, control)
        second = self.plant.rates(moved(state, first, time / 2), control)
        third = self.plant.rates(moved(state, second, time / 2), control)
        fourth = self.plant.rates(moved(state, third, time), control)
        total = moved(moved(first, fourth, 1.0), moved(second, third, 1.0), 2.0)
        return moved(state, total, time / 6)


@part
class Substeps(NamedTuple):
    """For a plant that is too quick for one step of its integrator."""

    motion: Motion
    steps: int

    def advance(self, state: Vector, control: float) -> Vector:
        for _ in range(self.steps):
            state = self.motion.advance(state, control)
        return state


@part
class LinearMotion(NamedTuple):
    gains: Floats  # (state, input, 1) x change of state

    def advance(self, state: Vector, control: float) -> Vector:
        after, axes = state, len(state)
        for axis in range(axes):
            change = self.gains[axes, axis] * control + self.gains[axes + 1, axis]
            for source in range(axes):
                change += self.gains[source, axis] * state[source]
            after = put(after, axis, float(state[axis] + change))
        return after


INTEGRATORS: dict[str, type[Euler | RungeKutta]] = {"rk4": RungeKutta, "euler": Euler}
