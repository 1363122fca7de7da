"""Learning curves in constant memory: the first episodes singly, and the rest in bins."""

from functools import cache
from typing import NamedTuple

import numpy as np

from poise.compile import Floats, Memory, inline, part
from poise.compile.numbers import bit_length, unsigned

SINGLE = 1000
BINS = 256
RETURN, LENGTH, ENDED = range(3)


class Curve(NamedTuple):
    """One seed's training episodes. Each point is the mean of those since the point before."""

    episodes: Floats  # finished by this point
    steps: Floats
    returns: Floats
    lengths: Floats
    ended: Floats  # the share that reached a goal or fell, and was not cut off

    def means(self, quantity: str, along: str, ends: Floats) -> Floats:
        """The mean over the episodes in each stretch of `episodes` or `steps`, up to these ends.

        Every episode weighs the same, however long it is and whether it is kept singly or not.
        """
        marks, counts = np.append(0, getattr(self, along)), np.append(0, self.episodes)
        totals = np.append(0, np.cumsum(np.diff(counts) * getattr(self, quantity)))
        total, count = (np.interp(np.append(0, ends), marks, side) for side in (totals, counts))
        return np.asarray(np.diff(total) / np.diff(count))

    def stretched(self, times: int) -> "Curve":
        """With each step counted so many times."""
        return self._replace(steps=self.steps * times, lengths=self.lengths * times)

    def in_even_stretches(self, points: int) -> Floats:
        """The mean return in each equal share of the steps; NaN if no episode is over."""
        if not (len(self.steps) and self.steps[-1]):
            return np.full(points, np.nan)
        return self.means("returns", "steps", np.arange(1, points + 1) * (self.steps[-1] / points))


@inline
def doublings(episodes: int) -> int:
    """Bins hold 2 ** this many episodes each, once so many episodes are recorded."""
    return bit_length(max(episodes - SINGLE - 1, 0) // BINS)


@part
class Curves(NamedTuple):
    sums: Floats  # points x (return, length, ended)

    def record(self, episode: int, episode_return: float, length: int, ended: float) -> None:
        point = episode
        if episode >= SINGLE:
            times = doublings(episode + 1)
            if times and episode - SINGLE == BINS << (times - 1):
                self.merge_pairs()
            point = SINGLE + ((episode - SINGLE) >> times)
        self.sums[unsigned(point), RETURN] += episode_return
        self.sums[unsigned(point), LENGTH] += length
        self.sums[unsigned(point), ENDED] += ended

    def merge_pairs(self) -> None:
        bins = self.sums[SINGLE:]
        for old in range(1, BINS):
            for quantity in range(3):
                bins[old // 2, quantity] += bins[old, quantity]
                bins[old, quantity] = 0.0

    def curve(self, episodes: int) -> Curve:
        finished = np.minimum(_ends(doublings(episodes)), episodes)
        sizes = np.diff(finished, prepend=0)
        sums, sizes = self.sums[sizes > 0], sizes[sizes > 0]
        return Curve(finished[: len(sizes)], sums[:, LENGTH].cumsum(), *(sums.T / sizes))


@cache
def _ends(times: int) -> Floats:
    """The episodes up to the end of each point, when the bins have doubled so many times."""
    return np.repeat([1.0, 2.0**times], [SINGLE, BINS]).cumsum()


def new_curves(memory: Memory) -> Curves:
    return Curves(memory.floats("curves", SINGLE + BINS, 3))
