"""Learning curves in constant memory: the first episodes singly, and the rest in bins."""

from typing import NamedTuple

import numpy as np

from poise.compiled import Floats, Memory, inline, part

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


@inline
def doublings(episodes: int) -> int:
    """Bins hold 2 ** this many episodes each, once so many episodes are recorded."""
    times = 0
    while episodes - SINGLE > BINS << times:
        times += 1
    return times


@part
class Curves(NamedTuple):
    sums: Floats  # seeds x points x (return, length, ended)

    def record(self, row: int, episode: int, gain: float, length: int, ended: int) -> None:
        sums, point = self.sums[row], episode
        if episode >= SINGLE:
            times = doublings(episode + 1)
            if times and episode - SINGLE == BINS << (times - 1):
                self.merge_pairs(row)
            point = SINGLE + ((episode - SINGLE) >> times)
        sums[point, RETURN] += gain
        sums[point, LENGTH] += length
        sums[point, ENDED] += ended

    def merge_pairs(self, row: int) -> None:
        bins = self.sums[row, SINGLE:]
        for old in range(1, BINS):
            for quantity in range(3):
                bins[old // 2, quantity] += bins[old, quantity]
                bins[old, quantity] = 0.0

    def curve(self, row: int, episodes: int) -> Curve:
        sizes = np.repeat([1.0, 2.0 ** doublings(episodes)], [SINGLE, BINS])
        finished = np.minimum(sizes.cumsum(), episodes)
        sizes = np.diff(finished, prepend=0)
        sums, sizes = self.sums[row, sizes > 0], sizes[sizes > 0]
        return Curve(finished[: len(sizes)], sums[:, LENGTH].cumsum(), *(sums.T / sizes))


def new_curves(memory: Memory) -> Curves:
    return Curves(memory.floats("curves", SINGLE + BINS, 3))
