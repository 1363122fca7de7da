"""From the features that a user gives to a part, and into a run file and back."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from poise.compile import Floats
from poise.compile.parts import INLINED
from poise.domains.labels import brief
from poise.errors import PoiseError, trying
from poise.features.linear import MOST_ACTIVE, Called, Linear, Listed, called, computed, listed
from poise.settings import Given, Json

MOST_FEATURES = 10**6
Function = Callable[[Any], Any]


class Basis(NamedTuple):
    features: Linear
    power: float  # the largest sum of their squares, as far as is known
    missing: bool = False  # it came from a run file, which holds no function

    @property
    def serial(self) -> bool:
        return isinstance(self.features, Called)

    def tables(self, q: Floats) -> Floats:
        return self.features.tables(q) if isinstance(self.features, Listed) else q

    def require(self) -> None:
        if self.missing:
            raise PoiseError(
                "this run used your own features, which a run file does not hold: "
                "pass them again, as in poise.load(path, features=...)"
            )

    def source(self) -> Json:
        own, source = self.features, {"features": self.features.size, "feature_power": self.power}
        if not isinstance(own, Listed):
            return source
        return source | {"feature_columns": own.columns, "feature_weights": own.weights}

    @classmethod
    def restored(cls, source: Given, states: int, axes: int) -> "Basis":
        size, power = int(source["features"]), float(source["feature_power"])
        if not states:
            return cls(called(lambda _: 0, _few(size), axes), power, missing=True)
        if len(source["feature_columns"]) != states:
            raise PoiseError("the features do not fit the states")
        return cls(listed(size, source["feature_columns"], source["feature_weights"]), power)

    @classmethod
    def of_states(cls, function: Function, states: Iterable[object]) -> "Basis":
        """`states` has `...` for each in which no action is taken, and which is not asked."""
        size, rows = None, list[tuple[Any, Any]]()
        for state in states:
            values = np.empty(0) if state is ... else _checked(function, state, size)
            size = size or len(values) or None
            if np.count_nonzero(values) > MOST_ACTIVE:
                raise PoiseError(
                    f"state {brief(state)} has over {MOST_ACTIVE} features that are not 0"
                )
            rows.append(
                (np.flatnonzero(values), values[values != 0]) if len(values) else ([0], [1])
            )
        shape = len(rows), max(1, *(len(active) for active, _ in rows))
        columns, weights = np.zeros(shape, int), np.zeros(shape)
        for row, (active, values) in enumerate(rows):
            columns[row, : len(active)], weights[row, : len(active)] = active, values
        return cls(listed(size or 1, columns, weights), _power(weights))

    @classmethod
    def of_points(cls, function: Function, points: Floats) -> "Basis":
        """Of a continuous state. `points` are some from all over its ranges."""
        compiled = function in INLINED
        states = [tuple(point.tolist()) if compiled else point for point in points]
        size = _few(len(_checked(function, states[0], None)))
        power = _power(np.array([_checked(function, state, size) for state in states]))
        if not compiled:
            return cls(called(lambda s: _checked(function, s, size), size, points.shape[1]), power)
        if type(first := function(states[0])) is not tuple or not all(
            isinstance(value, float) for value in first
        ):
            raise PoiseError("compiled features must be a tuple of floats, with 1.0 and not 1")
        return cls(computed(function, size), power)


def _few(size: int) -> int:
    if not 2 <= size <= MOST_ACTIVE:
        raise PoiseError(f"a continuous state takes 2 to {MOST_ACTIVE} features, not {size:,}")
    return size


def _power(weights: Floats) -> float:
    if not 0 < (power := float((weights**2).sum(axis=1).max())) < np.inf:
        raise PoiseError("the features are all 0, or too large")
    return power


def _checked(function: Function, state: object, size: int | None) -> Floats:
    with trying("features"):
        answer = function(state)
    try:
        values = np.atleast_1d(np.asarray(answer, float))
    except (TypeError, ValueError):
        values = np.empty(0)
    if not (values.ndim == 1 and 0 < len(values) <= MOST_FEATURES and np.isfinite(values).all()):
        raise PoiseError(f"the features of {brief(state)} are {answer!r:.80}: list finite numbers")
    if size not in (None, len(values)):
        raise PoiseError(f"state {brief(state)} has {len(values)} features, and others have {size}")
    return values
