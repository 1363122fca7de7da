"""Statistics over seeds."""

from typing import Any, NamedTuple

import numpy as np

from poise.compiled import Floats
from poise.engine.curves import Curve

RESAMPLES = 2000
POINTS = 60
MOST_SEEDS = 200  # that a band is drawn from


class Band(NamedTuple):
    """A mean over seeds along some axis, with its 95% bootstrap interval."""

    x: Floats
    mean: Floats
    low: Floats
    high: Floats


def band(x: Floats, samples: Floats) -> Band:
    """From seeds x points."""
    seeds = len(samples)
    weights = np.random.default_rng(0).multinomial(seeds, np.full(seeds, 1 / seeds), RESAMPLES)
    low, high = np.quantile(weights @ samples / seeds, [0.025, 0.975], axis=0)
    return Band(x, samples.mean(axis=0), low, high)


def curve_band(curves: list[Curve], quantity: str, along: str) -> Band | None:
    """Training episodes, averaged over stretches that grow, as far as every seed has come."""
    curves = curves[:MOST_SEEDS]
    if not all(len(curve.steps) and curve.steps[-1] for curve in curves):
        return None
    first = max(getattr(curve, along)[0] for curve in curves)
    last = min(getattr(curve, along)[-1] for curve in curves)
    x = np.unique(np.geomspace(min(first, last), last, POINTS).round())

    def stretches(curve: Curve) -> Any:
        # Each step, or each episode, counts once, with the value of the point that it is in.
        ends = np.r_[0, getattr(curve, along)]
        area = np.r_[0, np.cumsum(np.diff(ends) * getattr(curve, quantity))]
        return np.diff(np.interp(x, ends, area), prepend=0) / np.diff(x, prepend=0)

    return band(x, np.array([stretches(curve) for curve in curves]))
