"""The map that a finite task can be drawn on."""

from typing import NamedTuple

import numpy as np

from poise.compile import Floats, Integers
from poise.domains.finite.task import Tabulated
from poise.domains.maps.layout import Layout
from poise.domains.maps.picture import UNDECIDED
from poise.domains.maze.task import Maze
from poise.domains.task import Task


class Board(NamedTuple):
    layout: Layout
    moves: tuple[int, ...] = (0, 1, 2, 3)  # the task's actions that go up, down, left and right

    def arrows(self, q: Floats, policy: Integers | None = None) -> Integers:
        """The direction of a policy, or else of the greedy one where the table has a preference."""
        directions = np.argsort(self.moves)
        if policy is not None:
            return directions[policy]
        return np.where(q.max(axis=1) == q.min(axis=1), UNDECIDED, directions[q.argmax(axis=1)])


def board_of(task: Task) -> Board | None:
    if isinstance(task, Maze):
        return Board(task.layout, task.moves)
    if isinstance(task, Tabulated) and task.map and sorted(task.moves) == list(task.actions(None)):
        board = Board(Maze(task.map).layout, task.moves)
        return board if board.layout.cells.size == task.states else None
    return None
