"""95% intervals in closed form."""

from math import sqrt
from statistics import NormalDist

import numpy as np

from poise.compile import Floats

Interval = tuple[float, float]
Z = NormalDist().inv_cdf(0.975)


def student(freedom: float) -> float:
    """How many standard errors a 95% interval reaches."""
    if freedom >= 99:  # Fisher's series is right to 4 digits here, and spares a slow import
        return Z + (Z**3 + Z) / (4 * freedom)
    from scipy import special

    return float(special.stdtrit(freedom, 0.975))


def mean_interval(samples: Floats) -> Interval:
    reach = student(len(samples) - 1) * samples.std(ddof=1) / sqrt(len(samples))
    return float(samples.mean() - reach), float(samples.mean() + reach)


def share_interval(share: float, count: int) -> Interval:
    """Wilson's (1927), which has a width even at 0 and 1."""
    pull = Z * Z / count
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return max(0.0, min(low, share)), min(1.0, max(high, share))


def difference_interval(ours: Floats, theirs: Floats) -> Interval:
    """Of two means, by Welch (1947)."""
    counts = np.array([len(ours), len(theirs)])
    variances = np.array([ours.var(ddof=1), theirs.var(ddof=1)]) / counts
    difference, total = float(ours.mean() - theirs.mean()), variances.sum()
    if not total:
        return difference, difference
    reach = student(1 / np.sum((variances / total) ** 2 / (counts - 1))) * sqrt(total)
    return difference - reach, difference + reach
