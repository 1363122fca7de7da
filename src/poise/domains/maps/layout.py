"""A maze's cells, and what follows from them alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from poise.compile import Integers
from poise.errors import PoiseError

Place = tuple[int, int]
FLOOR, WALL, GOAL, TRAP, HOLE = range(5)
MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
MAX_CELLS = 2048 * 2048


def is_place(state: object) -> bool:
    return type(state) is tuple and list(map(type, state)) == [int, int]


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise PoiseError(
            f"a map of {rows:,} x {columns:,} is past the limit of {MAX_CELLS:,} cells"
        )


@dataclass(frozen=True, eq=False)
class Layout:
    cells: NDArray[np.uint8]
    start: Place
    family: str  # of the map that it was read from

    @classmethod
    def placed(
        cls, cells: NDArray[np.uint8], start: Place, goal: Place | None, family: str
    ) -> Self:
        """With the start checked, and the map's goals replaced by this one, if any."""
        if goal is not None:
            _check_place("goal", goal, cells, {WALL: "a wall"})
            cells[cells == GOAL] = FLOOR
            cells[goal] = GOAL
        if GOAL not in cells:
            raise PoiseError("it has no treasure: mark one, or give --goal ROW,COLUMN")
        _check_place("start", start, cells, {WALL: "a wall", GOAL: "a goal", HOLE: "a hole"})
        return cls(cells, start, family)

    @property
    def start_state(self) -> int:
        return int(np.ravel_multi_index(self.start, self.cells.shape))

    def place(self, state: int) -> tuple[int, int]:
        return divmod(int(state), int(self.cells.shape[1]))

    @cached_property
    def ahead(self) -> NDArray[np.uint8]:
        """States x moves: the kind of cell that each move meets. The map's edge is a wall."""
        around = np.pad(self.cells, 1, constant_values=WALL)
        shifted = [np.roll(around, (-down, -right), (0, 1)) for down, right in MOVES.values()]
        return np.stack(shifted, axis=-1)[1:-1, 1:-1].reshape(-1, len(MOVES))

    @property
    def strides(self) -> Integers:
        """What each move adds to a state's number."""
        return np.array([down * self.cells.shape[1] + right for down, right in MOVES.values()])

    @cached_property
    def destinations(self) -> Integers:
        """States x moves: where each leads."""
        return np.asarray(np.arange(self.cells.size)[:, None] + self.strides * (self.ahead != WALL))

    @cached_property
    def reachable(self) -> NDArray[np.bool_]:
        """The cells that a walk from the start can arrive on."""
        reached, edge = np.zeros(self.cells.size, bool), np.array([self.start_state])
        ends = np.isin(self.cells.ravel(), (GOAL, HOLE))
        while len(edge):
            reached[edge] = True
            edge = np.unique(self.destinations[edge[~ends[edge]]])
            edge = edge[~reached[edge]]
        return reached

    @cached_property
    def goals(self) -> list[int]:
        return list(np.flatnonzero(self.cells == GOAL).tolist())

    @cached_property
    def walkable(self) -> Integers:
        """The states that the agent can stand in."""
        return np.flatnonzero(self.reachable & np.isin(self.cells.ravel(), (FLOOR, TRAP)))


def _check_place(name: str, place: Place, cells: NDArray[np.uint8], barred: dict[int, str]) -> None:
    (row, column), (rows, columns) = place, cells.shape
    where = f"the {name} (row {row}, column {column})"
    if not (0 <= row < rows and 0 <= column < columns):
        raise PoiseError(f"{where} is outside the map of {rows} x {columns}")
    if cells[place] in barred:
        raise PoiseError(f"{where} is {barred[cells[place]]}")
