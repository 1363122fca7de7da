"""A user's equations of motion, as a part: from a function, or from a linear system."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from poise.compile import Floats, Kernel, Part, Vector, inline, put
from poise.compile.callback import callback
from poise.compile.parts import detached
from poise.errors import PoiseError
from poise.plants.integrators import Plant, RungeKutta

Rates = Callable[[Any, float], Any]


class InPython(NamedTuple):
    """It gets the state as an array, and may give any sequence."""

    function: Rates

    def rates(self, state: Vector, control: float) -> Vector:
        return tuple(np.ravel(np.asarray(self.function(np.array(state), control), float)).tolist())


@dataclass(frozen=True, eq=False)
class LinearSystem:
    a: Floats
    b: Floats

    def __call__(self, state: Floats, control: float, /) -> Floats:
        return self.a @ state + self.b * control


class Called(Part):
    call: Callable[[int, int], None]
    values: Floats  # the state and the input, and then the rates in the state's place

    def rates(self, state: Vector, control: float) -> Vector:
        for axis in range(len(state)):
            self.values[axis] = state[axis]
        self.values[len(state)] = control
        self.call(0, 0)
        for axis in range(len(state)):
            state = put(state, axis, float(self.values[axis]))
        return state


def called(function: Rates, axes: int) -> Called:
    values = np.zeros(axes + 1)

    def call(*_: int) -> None:
        values[:-1] = np.ravel(function(values[:-1].copy(), float(values[-1])))

    return Called(callback(call), values)


def frozen(function: Rates) -> Rates:
    """With the global numbers that it has now, since compiled code would not see them change."""
    if not isinstance(function, FunctionType):
        return function
    names = function.__globals__
    used = names.keys() & function.__code__.co_names
    copies = {
        name: copy(names[name])
        for name in used
        if isinstance(names[name], np.ndarray | list | dict)
    }
    twin: Rates = detached(function, names | copies)
    twin.__module__ = function.__module__
    return twin


def compiled(function: Rates, point: Floats) -> Plant | None:
    """If Numba can compile it, and it then gives the same at this state and input."""
    if not isinstance(function, FunctionType):
        return None
    inline(function)

    class Compiled(Part):
        __module__ = function.__module__  # a user's, so that it is never cached

        def rates(self, state: Vector, control: float) -> Vector:
            return function(state, control)  # type: ignore[no-any-return]

    state, control = tuple(point[:-1].tolist()), float(point[-1])
    try:
        found = _advance(RungeKutta(Compiled(), 1e-6), state, control)
    except (PoiseError, IndexError):
        return None
    expected = RungeKutta(InPython(function), 1e-6).advance(state, control)
    return (
        Compiled()
        if np.allclose(np.subtract(found, state), np.subtract(expected, state), 1e-4, 0)
        else None
    )


@Kernel
def _advance(motion: RungeKutta, state: Vector, control: float) -> Vector:
    return motion.advance(state, control)
