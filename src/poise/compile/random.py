"""Counter-based random streams.

A draw is a function of the seed, the step and the draw's number. There is no state to save, and no
seed's stream depends on which others run beside it. Draws have 32 bits, so that a vector holds
many. Each seed has a new 64-bit key for every epoch of steps, and a key chooses a permutation of
the counter, not a place on one cycle. So no two streams overlap, however long they are.
"""

from math import cos, log, pi, sqrt
from typing import NamedTuple

import numpy as np

from poise.compile.numbers import unsigned, word
from poise.compile.parts import inline, part

EPOCH = 2**30  # steps
GOLDEN = 0x9E3779B9


@inline
def split(key: int, index: int) -> int:
    """The 64 bits at `index` in a stream of SplitMix64 (Steele, Lea and Flood, 2014): a new key."""
    bits = unsigned(unsigned(key) + unsigned(index + 1) * 0x9E3779B97F4A7C15)
    bits = unsigned((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9)
    bits = unsigned((bits ^ (bits >> 27)) * 0x94D049BB133111EB)
    return bits ^ (bits >> 31)


@inline
def mixed(bits: int, salt: int) -> int:
    """Wellons's hash `lowbias32`, with a salt between its two rounds."""
    bits = word(word(bits ^ (bits >> 16)) * 0x7FEB352D + salt)
    bits = word(word(bits ^ (bits >> 15)) * 0x846CA68B)
    return word(bits ^ (bits >> 16))


@inline
def step_bits(key: int, salt: int, clock: int) -> int:
    """The bits of one step of an epoch, from the two halves of its key."""
    return mixed(word(word(clock * GOLDEN) ^ key), salt)


@part
class Context(NamedTuple):
    """When a step is, and its random bits. Draws with different numbers are independent."""

    bits: int
    key: int
    age: int  # the steps that this episode has had
    episode: int  # those that are over
    progress: float  # the share of the budget that is spent

    def draw(self, number: int) -> int:
        """32 random bits."""
        return self.bits if number == 0 else mixed(word(self.bits + number * GOLDEN), self.key)

    def uniform(self, number: int) -> float:
        """A number in [0, 1)."""
        return float(np.int32(self.draw(number) >> 1)) * 2.0**-31

    def below(self, count: int, number: int) -> int:
        """A whole number in [0, count)."""
        return word((unsigned(self.draw(number)) * unsigned(word(count))) >> 32)

    def normal(self, number: int) -> float:
        """A standard normal draw, by Box and Muller's (1958) method."""
        own = self.branch(number + 1)
        return sqrt(-2 * log(1 - own.uniform(0))) * cos(2 * pi * own.uniform(1))

    def branch(self, number: int) -> "Context":
        """The same moment, with draws of its own."""
        return Context(self.draw(number), self.key, self.age, self.episode, self.progress)


@inline
def context_of(key: int, age: int, episode: int) -> Context:
    """For an episode that is played by itself, on a 64-bit key of its own."""
    return Context(step_bits(word(key), word(key >> 32), age), word(key), age, episode, 0.0)
