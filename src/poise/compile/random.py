"""Counter-based random streams (SplitMix64; Steele, Lea and Flood, 2014).

A draw is a function of the seed, the step and its purpose. There is no state to save,
and no seed's stream depends on which others run beside it.
"""

from typing import Any

import numpy as np

from poise.compile.numbers import real, unsigned
from poise.compile.parts import inline

GOLDEN = 0x9E3779B97F4A7C15
START, ACT, MOVE, PLAN = range(4)
PURPOSES = 4


@inline
def split(key: int, index: int) -> int:
    """The 64 random bits at `index` in the stream of `key`. They are a key in their turn."""
    bits = unsigned(unsigned(key) + unsigned(index + 1) * GOLDEN)
    bits = unsigned((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9)
    bits = unsigned((bits ^ (bits >> 27)) * 0x94D049BB133111EB)
    return bits ^ (bits >> 31)


@inline
def draw(key: int, step: int, purpose: int) -> int:
    return split(key, step * PURPOSES + purpose)


@inline
def stirred(luck: int) -> int:
    """A second draw from the first, for one multiplication. Both are even, and the few leading
    bits that a choice uses of either say nothing of the other's."""
    return unsigned((luck ^ (luck >> 32)) * GOLDEN)


@inline
def uniform(luck: int) -> float:
    """A number in [0, 1), from the upper half of the bits."""
    return float(real(luck >> 32)) * 2.0**-32


@inline
def below(luck: int, count: int) -> int:
    """A whole number in [0, count), from the lower half, so independent of `uniform`."""
    return ((luck & 0xFFFFFFFF) * count) >> 32


def keys(seeds: range) -> Any:
    """Each seed's key, as a block holds it."""
    return np.array([split(0, seed) for seed in seeds], np.uint64).view(np.int64)
