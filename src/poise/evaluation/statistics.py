"""Statistics over seeds, after Agarwal and others (2021)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from poise.compiled import Floats
from poise.engine.curves import Curve

RESAMPLES = 2000
POINTS = 60
MOST_SEEDS = 200  # that a band is drawn from


def interquartile_mean(samples: Floats, axis: int = -1) -> Any:
    """The mean of the middle half, which a few wild seeds cannot move."""
    from scipy import stats

    return stats.trim_mean(samples, 0.25, axis=axis)


def improvement(ours: Floats, theirs: Floats, axis: int = -1) -> Any:
    """The chance that a seed of ours beats one of theirs, with a tie as half."""
    from scipy import stats

    count, others = ours.shape[axis], theirs.shape[axis]
    ranks = stats.rankdata(np.concatenate([ours, theirs], axis=axis), axis=axis)
    return (ranks[..., :count].mean(axis=axis) - (count + 1) / 2) / others


def confidence(seeds: int) -> float:
    """The percentiles of a bootstrap cover too little on few seeds. These, widened as Student's
    t widens the normal, cover 95% (Hesterberg, 2015)."""
    from scipy import special

    reach = np.sqrt(seeds / (seeds - 1)) * special.stdtrit(seeds - 1, 0.975)
    return min(1 - 1e-9, float(2 * special.ndtr(reach) - 1))


class Estimate(NamedTuple):
    """A statistic, with its 95% bootstrap interval; which is None for a single seed."""

    value: float
    low: float | None
    high: float | None

    @classmethod
    def of(cls, *samples: Floats, statistic: Callable[..., Any] = interquartile_mean) -> "Estimate":
        from scipy import stats

        value, seeds = float(statistic(*samples)), min(map(len, samples))
        if seeds < 2:
            return cls(value, None, None)
        options: Any = {
            "n_resamples": RESAMPLES,
            "batch": 1 + 10**6 // max(map(len, samples)),
            "rng": 0,
        }
        found = stats.bootstrap(
            samples, statistic, confidence_level=confidence(seeds), method="percentile", **options
        )
        return cls(value, *map(float, found.confidence_interval))

    def __str__(self) -> str:
        interval = "" if self.low is None else f" (95% interval {self.low:.4g} to {self.high:.4g})"
        return f"{self.value:.4g}{interval}"


class Contest(NamedTuple):
    chance: Estimate  # of improvement
    decided: bool

    @classmethod
    def of(cls, ours: Floats, theirs: Floats, pairs: int = 1) -> "Contest":
        """It is decided only if the interval leaves out a half, and a rank test agrees at 1%. That
        test allows for the number of pairs that could have been compared."""
        from scipy import stats

        ours, theirs = np.round(ours, 12), np.round(theirs, 12)
        chance = Estimate.of(ours, theirs, statistic=improvement)
        apart = (
            chance.low is not None
            and chance.high is not None
            and not chance.low <= 0.5 <= chance.high
        )
        return cls(chance, apart and bool(stats.mannwhitneyu(ours, theirs).pvalue < 0.01 / pairs))


class Band(NamedTuple):
    """A mean over seeds along some axis, with its 95% bootstrap interval."""

    x: Floats
    mean: Floats
    low: Floats
    high: Floats


def band(x: Floats, samples: Floats) -> Band:
    """From seeds x points."""
    seeds, tail = len(samples), (1 - confidence(max(2, len(samples)))) / 2
    weights = np.random.default_rng(0).multinomial(seeds, np.full(seeds, 1 / seeds), RESAMPLES)
    low, high = np.quantile(weights @ samples / seeds, [tail, 1 - tail], axis=0)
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
