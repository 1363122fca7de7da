"""A table as a continuous input.

Near rest, a table's greedy action chatters between its levels, and follows the noise in single
entries. The linear law that best fits its actions there does neither. It needs no model.
"""

from typing import NamedTuple

import numpy as np

from poise.agents.values import values_in
from poise.compile import Floats, Integers, Kernel, Vector, part, put
from poise.compile.numbers import clipped
from poise.engine.rollout import Greedy, TableController
from poise.features.features import Features

POINTS, ROUNDS = 2000, 30
BYTES = np.r_[0, (np.arange(0x6F1, 0x7F0, dtype=np.uint32) << 19).view(np.float32)].astype(float)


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


def shortfalls(q: Floats) -> Floats:
    """How far each action is below the best, from 0 to 1. A greedy policy needs no more."""
    legal = q != -np.inf
    gaps = np.where(legal, q.max(axis=1, keepdims=True) - q, 0)
    return np.asarray(np.where(legal, gaps / (gaps.max() or 1), 1))


def in_bytes(gaps: Floats) -> Integers:
    """They are tiny where control is finest, so a byte is a small float: four bits of exponent,
    and four of fraction. Only 0 becomes 0."""
    return np.asarray(np.searchsorted((BYTES[1:] + BYTES[:-1]) / 2, gaps).clip(gaps > 0, 255))


def calmed(features: Features, q: Floats, levels: Vector, ranges: Vector) -> Calm:
    """Its table is rounded as a small board holds it, so that what is tried is what is flashed."""
    with np.errstate(invalid="ignore"):
        rounded = -BYTES[in_bytes(shortfalls(q))]
    exact, small = (TableController(Greedy(features, values_in(v)), levels) for v in (q, rounded))
    return Calm(small, _fitted(exact, ranges), ranges, max(map(abs, levels)))


def _fitted(table: TableController, ranges: Vector) -> Vector:
    """By least squares, with a law that saturates as the table does."""
    points = np.random.default_rng(0).uniform(-1, 1, (POINTS, len(ranges)))
    inputs, limit = np.empty(POINTS), max(map(abs, table.levels))
    _ask(table, ranges, points, inputs)
    slopes = np.zeros(len(ranges))
    for _ in range(ROUNDS):
        free = points[within := abs(points @ slopes) < limit]
        slopes = (slopes + np.linalg.lstsq(free.T @ free, free.T @ inputs[within])[0]) / 2
    return tuple((-slopes / ranges).tolist())


@Kernel
def _ask(table: TableController, ranges: Vector, points: Floats, inputs: Floats) -> None:
    for row in range(len(points)):
        state = ranges
        for axis in range(len(ranges)):
            state = put(state, axis, ranges[axis] * points[row, axis])
        inputs[row] = table.act(state, (0.0, 0.0))[0]
