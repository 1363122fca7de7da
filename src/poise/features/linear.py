"""A user's own features: a value is their sum, each times a weight that is learned."""

from collections.abc import Callable
from typing import Any

import numpy as np

from poise.compile import Floats, Integers, Part, Vector, put
from poise.compile.callback import callback
from poise.compile.numbers import unsigned
from poise.errors import PoiseError
from poise.features.features import Location

MOST_ACTIVE = 64  # features that are not 0, in one state


class Linear(Part):
    size: int
    blank: Location

    def entries(self) -> int:
        return self.size

    def locate(self, state: Vector) -> Location:
        raise NotImplementedError


class Listed(Linear):
    """Those of each numbered state that are not 0."""

    columns: Integers
    weights: Floats

    def locate(self, state: Vector) -> Location:
        (entries, weights), row = self.blank, unsigned(state[0])
        for corner in range(len(entries)):
            entries = put(entries, corner, int(self.columns[row, corner]))
            weights = put(weights, corner, float(self.weights[row, corner]))
        return entries, weights

    def tables(self, q: Floats) -> Floats:
        """From features x actions to states x actions, under any leading axes."""
        terms = (
            w[:, None] * q[..., c, :] for c, w in zip(self.columns.T, self.weights.T, strict=True)
        )
        return np.ascontiguousarray(sum(terms))


def listed(size: int, columns: Integers, weights: Floats) -> Listed:
    """Compiled code trusts these arrays, wherever they came from."""
    columns, weights = np.ascontiguousarray(columns, int), np.ascontiguousarray(weights, float)
    if columns.shape != weights.shape or not 0 <= columns.min() <= columns.max() < size:
        raise PoiseError("the features do not hold together")
    if columns.shape[1] > MOST_ACTIVE:
        raise PoiseError(f"a state may have up to {MOST_ACTIVE} features that are not 0")
    if columns.shape[1] == 1 and (weights != 1).any():  # a lone weight is taken to be 1
        columns, weights = columns.repeat(2, axis=1), np.hstack([weights, 0 * weights])
    corners = columns.shape[1]
    return Listed(int(size), ((0,) * corners, (1.0,) * corners), columns, weights)


class Called(Linear):
    """Of a continuous state, by a call into Python."""

    call: Callable[[int, int], None]
    state: Floats
    values: Floats

    def locate(self, state: Vector) -> Location:
        entries, weights = self.blank
        for axis in range(len(state)):
            self.state[axis] = state[axis]
        self.call(0, 0)
        for corner in range(len(weights)):
            weights = put(weights, corner, float(self.values[corner]))
        return entries, weights


def called(function: Callable[[Floats], Any], size: int, axes: int) -> Called:
    state, values = np.zeros(axes), np.zeros(size)

    def call(*_: int) -> None:
        values[:] = function(state.copy())

    return Called(size, _all_of(size), callback(call), state, values)


def computed(function: Callable[[Vector], Vector], size: int) -> Linear:
    """The same by a function that is compiled with the rest."""

    class Computed(Linear):
        __module__ = function.__module__  # a user's, so that it is never cached

        def locate(self, state: Vector) -> Location:
            return self.blank[0], function(state)

    return Computed(size, _all_of(size))


def _all_of(size: int) -> Location:
    return tuple(range(size)), (0.0,) * size
