"""A task as cells on a page. A map is written in the hash family, which has every kind of cell."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from poise.compile import Integers
from poise.domains.maps.layout import MOVES, Layout, Place, is_place
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.language import tr

LARGEST = 64  # rows or columns
SYMBOLS = np.array(list(".#GxU"))
UP = "\N{UPWARDS ARROW}"
UNREACHED = "-"
# What the book's figures show, and a table of outcomes cannot: the ground, and words on it.
SCENERY: dict[str, dict[Place, tuple[str, str]]] = {
    "cliff": {(3, column): ("U", "-100") for column in range(1, 11)},
    "windy-grid": {(6, 3 + n): (UNREACHED, UP * wind) for n, wind in enumerate((1, 1, 1, 2, 2, 1))},
    "gridworld": {
        (0, 1): (".", "A +10"),
        (4, 1): (".", "A'"),
        (0, 3): (".", "B +5"),
        (2, 3): (".", "B'"),
    },
    "four-by-three": {(0, 3): ("G", "+1"), (1, 3): ("U", "-1"), (1, 1): ("#", "")},
}


class Grid(NamedTuple):
    rows: list[str]
    cells: Integers  # of each state, counted along the rows
    moves: tuple[int, ...]  # the actions that go up, down, left and right
    marks: dict[int, str]

    @classmethod
    def of(cls, task: Task) -> "Grid":
        if board := task.board:
            _check(board.layout.cells.shape)
            return cls(rows_of(board.layout), np.arange(task.facts.states), board.moves, {})
        states = task.labels.states.values if task.labels and task.model else [None]
        pairs = all(map(is_place, states))
        if not pairs or task.actions != tuple(MOVES) or np.min(places := np.array(states)) < 0:
            raise PoiseError(f"the lab shows maps, grids and pendulums, and {task.name} is none")
        _check(shape := tuple(places.max(axis=0) + 1))
        finite, symbols, marks = task.exact_model(), np.full(shape, UNREACHED), dict[int, str]()
        for place, (ground, words) in SCENERY.get(task.name, {}).items():
            if np.less(place, shape).all():
                symbols[place], marks[int(np.ravel_multi_index(place, shape))] = ground, words
        cells = np.ravel_multi_index(tuple(places.T), shape)
        symbols.flat[cells] = np.where(
            (finite.goal.states > 0) | (not finite.goal.defined), "G", "U"
        )
        symbols.flat[cells[finite.live]] = "."
        if len(starts := np.flatnonzero(finite.problem.starts)) == 1:
            symbols.flat[cells[starts]] = "S"
        return cls(list(map("".join, symbols)), cells, (0, 1, 2, 3), marks)

    @property
    def shape(self) -> Place:
        return len(self.rows), len(self.rows[0])

    def painted(self, symbol: str, places: Iterable[Place]) -> list[str]:
        """The start and the last treasure stay, since a maze needs both."""
        symbols = np.array(list(map(list, self.rows)))
        for row, column in places:
            if not (0 <= row < len(symbols) and 0 <= column < symbols.shape[1]):
                continue
            old = symbols[row, column]
            if old != "S" and (old != "G" or np.sum(symbols == "G") > 1):
                symbols[(symbols == "S") & (symbol == "S")] = "."
                symbols[row, column] = symbol
        return list(map("".join, symbols))

    def name(self, state: int) -> str:
        return "({},{})".format(*divmod(int(self.cells[state]), self.shape[1]))

    def move(self, action: int) -> str:
        return tr(list(MOVES)[self.moves.index(action)])


def rows_of(layout: Layout) -> list[str]:
    symbols = SYMBOLS[layout.cells]
    symbols[layout.start] = "S"
    return list(map("".join, symbols))


def empty_map(rows: int, columns: int) -> str:
    symbols = np.pad(np.full((rows - 2, columns - 2), "."), 1, constant_values="#")
    symbols[1, 1], symbols[-2, -2] = "S", "G"
    return "\n".join(map("".join, symbols))


def _check(shape: tuple[int, ...]) -> None:
    if max(shape) > LARGEST:
        raise PoiseError(tr("the lab takes maps of up to {size} x {size}", size=LARGEST))
