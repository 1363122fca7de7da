"""A maze's cells, and what follows from them alone."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from poise.compiled import Integers
from poise.errors import PoiseError

FLOOR, WALL, GOAL, TRAP = range(4)
MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
MAX_CELLS = 2048 * 2048


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise PoiseError(
            f"a map of {rows:,} x {columns:,} is past the limit of {MAX_CELLS:,} cells"
        )


@dataclass(frozen=True, eq=False)
class Layout:
    cells: NDArray[np.uint8]
    start: tuple[int, int]

    def __post_init__(self) -> None:
        (row, column), (rows, columns) = self.start, self.cells.shape
        place = f"the start (row {row}, column {column})"
        if not (0 <= row < rows and 0 <= column < columns):
            raise PoiseError(f"{place} is outside the map of {rows} x {columns}")
        if self.cells[self.start] in (WALL, GOAL):
            raise PoiseError(
                f"{place} is {'a wall' if self.cells[self.start] == WALL else 'a goal'}"
            )
        if GOAL not in self.cells:
            raise PoiseError("the map has no treasure")

    @property
    def start_state(self) -> int:
        return int(np.ravel_multi_index(self.start, self.cells.shape))

    def place(self, state: int) -> tuple[int, int]:
        return divmod(int(state), int(self.cells.shape[1]))

    @cached_property
    def destinations(self) -> Integers:
        """Where each move leads: states x moves. Walls and the map's edge hold the agent back."""
        states = np.arange(self.cells.size).reshape(self.cells.shape)
        around = np.pad(np.where(self.cells == WALL, -1, states), 1, constant_values=-1)
        shifted = [np.roll(around, (-down, -right), (0, 1)) for down, right in MOVES.values()]
        targets = np.stack(shifted, axis=-1)[1:-1, 1:-1]
        return np.where(targets < 0, states[..., None], targets).reshape(-1, len(MOVES))

    @cached_property
    def distances(self) -> Integers:
        """The fewest steps from the start to each state, or -1. No learner sees them."""
        destinations, goals = self.destinations.tolist(), (self.cells == GOAL).ravel().tolist()
        distances = [-1] * self.cells.size
        distances[self.start_state] = 0
        queue = deque([self.start_state])
        while queue:
            state = queue.popleft()
            for neighbour in () if goals[state] else destinations[state]:
                if distances[neighbour] < 0:
                    distances[neighbour] = distances[state] + 1
                    queue.append(neighbour)
        return np.array(distances)

    @cached_property
    def walkable(self) -> Integers:
        """The states that the agent can stand in."""
        return np.flatnonzero((self.distances >= 0) & (self.cells.ravel() != GOAL))
