"""Drawing from many distributions in constant time, by Walker's (1977) alias method."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poise.compile import Floats, Integers, Kernel, part
from poise.compile.numbers import unsigned, word

CERTAIN = 2**32


@part
class Alias(NamedTuple):
    """Pick one of a row's items evenly. Keep it with its own chance, or else take its alias."""

    first: Integers
    items: NDArray[np.uint32]  # each one's chance out of CERTAIN, and its alias

    def drawn(self, row: int, bits: int) -> int:
        """The whole part of bits / 2**32 * items picks one, and the fraction decides the rest."""
        first = self.first[unsigned(row)]
        place = int(bits) * (self.first[unsigned(row + 1)] - first)
        item = unsigned(first + (place >> 32))
        other = unsigned(self.items[item, 1])
        return item if word(place) < self.items[item, 0] else other


def alias_of(first: Integers, chances: Floats) -> Alias:
    sizes = np.diff(first)
    keep = np.rint(chances * sizes.repeat(sizes) * CERTAIN).astype(int)
    alias = np.arange(len(chances))
    _level.sized(len(chances))(first, keep, alias, np.empty(sizes.max(), int))
    return Alias(first, np.column_stack([keep.clip(max=CERTAIN - 1), alias]).astype(np.uint32))


@Kernel
def _level(first: Integers, keep: Integers, alias: Integers, stacks: Integers) -> None:
    """Fill up each item that has less than an even share from one that has more (Vose, 1991)."""
    for row in range(len(first) - 1):
        poor, rich = 0, len(stacks)  # two stacks, from the two ends
        for item in range(first[row], first[row + 1]):
            if keep[item] < CERTAIN:
                stacks[poor], poor = item, poor + 1
            else:
                stacks[rich - 1], rich = item, rich - 1
        while poor and rich < len(stacks):
            taker, giver = stacks[poor - 1], stacks[rich]
            alias[taker] = giver
            keep[giver] -= CERTAIN - keep[taker]
            if keep[giver] < CERTAIN:
                stacks[poor - 1], rich = giver, rich + 1
            else:
                poor -= 1
