"""A Q-function that is a quadratic form in the state and the input. Its matrix is the run's `q`."""

from typing import NamedTuple

import numpy as np

from poise.compile import Floats, Vector
from poise.features.features import Location


class Quadratic(NamedTuple):
    axes: int

    def locate(self, state: Vector) -> Location:
        return (0,), (1.0,)

    def entries(self) -> int:
        return self.axes + 1


def greedy_gain(q: Floats) -> Floats:
    """The K of u = -K z that makes the form greatest; 0 while it has no greatest value."""
    return q[-1, :-1] / q[-1, -1] if q[-1, -1] < 0 else np.zeros(len(q) - 1)
