"""The map that a finite task can be drawn on."""

from typing import NamedTuple

import numpy as np

from poise.compile import Floats, Integers
from poise.domains.maps.layout import Layout
from poise.domains.maps.picture import UNDECIDED


class Board(NamedTuple):
    layout: Layout
    moves: tuple[int, ...] = (0, 1, 2, 3)  # the task's actions that go up, down, left and right
    text: str = ""  # of the map, if the task is nothing but that map

    def arrows(self, q: Floats, policy: Integers | None = None) -> Integers:
        """The direction of a policy, or else of the greedy one where the table has a preference."""
        directions = np.argsort(self.moves)
        if policy is not None:
            return directions[policy]
        return np.where(q.max(axis=1) == q.min(axis=1), UNDECIDED, directions[q.argmax(axis=1)])
