"""Statistics over seeds, after Agarwal and others (2021)."""

from collections.abc import Callable
from itertools import count
from math import comb
from typing import Any, NamedTuple

import numpy as np

from poise.compile import Floats
from poise.engine.curves import Curve
from poise.evaluation.intervals import difference_interval, mean_interval, student
from poise.settings import Json

RESAMPLES = 2000
POINTS = 60
FEW = 5  # seeds, under which even their whole range covers less than 95%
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

    reach = np.sqrt(seeds / (seeds - 1)) * student(seeds - 1)
    return min(1 - 1e-9, float(2 * special.ndtr(reach) - 1))


class Estimate(NamedTuple):
    """A statistic, with its 95% interval; which is None for a single seed."""

    value: float
    low: float | None
    high: float | None

    @classmethod
    def of(cls, *samples: Floats, statistic: Callable[..., Any] = interquartile_mean) -> "Estimate":
        from scipy import stats

        value, seeds = float(statistic(*samples)), min(map(len, samples))
        if seeds < 2 or (seeds < FEW and len(samples) > 1):
            return cls(value, None, None)
        if seeds < FEW:
            low, high = mean_interval(samples[0])
            return cls(value, low, high)
        options: Json = {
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


class Comparison(NamedTuple):
    chance: Estimate  # of improvement
    difference: Estimate  # of the means
    decided: bool
    enough: bool  # seeds, for even a win of every one over every other to decide it
    needed: int  # of each, for that

    @property
    def leaning(self) -> bool:
        """The interval leaves out a half, which alone is not enough to decide."""
        return not self.decided and _leaves_out_half(self.chance)

    @classmethod
    def of(cls, ours: Floats, theirs: Floats, pairs: int = 1) -> "Comparison":
        """It is decided only if the interval leaves out a half, and a rank test agrees at 1%. That
        test allows for the number of pairs that could have been compared."""
        from scipy import stats

        ours, theirs = without_rounding(ours), without_rounding(theirs)
        fewest, level = min(len(ours), len(theirs)), 0.01 / pairs
        low, high = difference_interval(ours, theirs) if fewest > 1 else (None, None)
        difference = Estimate(float(ours.mean() - theirs.mean()), low, high)
        chance = Estimate.of(ours, theirs, statistic=improvement)
        enough = fewest >= FEW and comb(len(ours) + len(theirs), fewest) > 2 / level
        apart = enough and _leaves_out_half(chance)
        decided = apart and bool(stats.mannwhitneyu(ours, theirs).pvalue < level)
        needed = next(seeds for seeds in count(FEW) if comb(2 * seeds, seeds) > 2 / level)
        return cls(chance, difference, decided, enough, needed)


def _leaves_out_half(chance: Estimate) -> bool:
    return not (chance.low or 0) <= 0.5 <= (chance.high or 0)


def without_rounding(values: Floats) -> Floats:
    """To about 12 digits, so that equal scores that were summed in another order tie."""
    fractions, exponents = np.frexp(values)
    return np.asarray(np.ldexp(np.round(fractions, 12), exponents))


class Band(NamedTuple):
    """A mean over seeds along some axis, with its 95% interval."""

    x: Floats
    mean: Floats
    low: Floats
    high: Floats


def band(x: Floats, samples: Floats) -> Band:
    """From seeds x points."""
    if 1 < (seeds := len(samples)) < FEW:
        return Band(x, samples.mean(axis=0), *np.transpose([mean_interval(s) for s in samples.T]))
    tail = (1 - confidence(max(2, seeds))) / 2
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
    return band(x, np.array([curve.means(quantity, along, x) for curve in curves]))
