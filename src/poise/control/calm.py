"""A table as a continuous input.

Near rest, a table's greedy action chatters between its levels, and follows the noise in single
entries. The linear law that best fits its actions there does neither. It needs no model.
"""

from typing import NamedTuple

import numpy as np

from poise.compile import Floats, Kernel, Vector, part, put
from poise.compile.numbers import clipped
from poise.engine.rollout import TableController

POINTS, ROUNDS = 2000, 30


@part
class Calm(NamedTuple):
    """The law within its ranges, the table beyond twice those, and a blend in between."""

    table: TableController
    gain: Vector
    ranges: Vector
    limit: float

    def act(self, state: Vector, integrals: Vector) -> tuple[float, Vector]:
        law = away = 0.0
        for axis in range(len(state)):
            law -= self.gain[axis] * state[axis]
            away = max(away, abs(state[axis]) / self.ranges[axis])
        law, share = clipped(law, -self.limit, self.limit), clipped(away - 1, 0.0, 1.0)
        if share == 0:
            return law, integrals
        return (1 - share) * law + share * self.table.act(state, integrals)[0], integrals


def calmed(table: TableController, ranges: Vector) -> Calm:
    """By least squares, with a law that saturates as the table does."""
    points = np.random.default_rng(0).uniform(-1, 1, (POINTS, len(ranges)))
    inputs, limit = np.empty(POINTS), max(map(abs, table.levels))
    _ask(table, ranges, points, inputs)
    slopes = np.zeros(len(ranges))
    for _ in range(ROUNDS):
        free = points[within := abs(points @ slopes) < limit]
        slopes = (slopes + np.linalg.lstsq(free.T @ free, free.T @ inputs[within])[0]) / 2
    return Calm(table, tuple((-slopes / ranges).tolist()), ranges, limit)


@Kernel
def _ask(table: TableController, ranges: Vector, points: Floats, inputs: Floats) -> None:
    for row in range(len(points)):
        state = ranges
        for axis in range(len(ranges)):
            state = put(state, axis, ranges[axis] * points[row, axis])
        inputs[row] = table.act(state, (0.0, 0.0))[0]
