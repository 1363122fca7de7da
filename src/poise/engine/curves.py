"""Learning curves in constant memory: the first episodes singly, and the rest in bins."""

from functools import cache
from math import frexp
from typing import NamedTuple

import numpy as np

from poise.compiled import Floats, Integers, Kernel, Memory, inline, part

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
    return frexp(max(episodes - SINGLE - 1, 0) // BINS)[1]  # the number of its bits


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
        finished = np.minimum(_ends(doublings(episodes)), episodes)
        sizes = np.diff(finished, prepend=0)
        sums, sizes = self.sums[row, sizes > 0], sizes[sizes > 0]
        return Curve(finished[: len(sizes)], sums[:, LENGTH].cumsum(), *(sums.T / sizes))

    def along_steps(self, episodes: Integers, points: int) -> Floats:
        """Seeds x points: the mean return in each equal share of a seed's steps."""
        means = np.zeros((len(episodes), points))
        _resample(self, episodes, means)
        return means


@cache
def _ends(times: int) -> Floats:
    """The episodes up to the end of each point, when the bins have doubled so many times."""
    return np.repeat([1.0, 2.0**times], [SINGLE, BINS]).cumsum()


@Kernel
def _resample(curves: Curves, episodes: Integers, means: Floats) -> None:
    """Each step counts once, with the mean return of the point that it is in."""
    for row in range(len(episodes)):
        sums, size, steps = curves.sums[row], 1 << doublings(episodes[row]), 0.0
        for point in range(SINGLE + BINS):
            steps += sums[point, LENGTH]
        width, place, room, left = steps / means.shape[1], 0, steps / means.shape[1], episodes[row]
        for point in range(SINGLE + BINS):
            count, length = min(left, 1 if point < SINGLE else size), sums[point, LENGTH]
            left -= count
            while length > 0 and place < means.shape[1]:
                used = min(length, room)
                means[row, place] += sums[point, RETURN] / count * used / width
                length, room = length - used, room - used
                if room <= 0:
                    place, room = place + 1, width


def new_curves(memory: Memory) -> Curves:
    return Curves(memory.floats("curves", SINGLE + BINS, 3))
