"""The maze task."""

import logging
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from poise.compiled import Memory, Vector
from poise.errors import PoiseError
from poise.files import PathLike, read_text
from poise.settings import Settings, setting
from poise.tasks.maze import formats, presets
from poise.tasks.maze.dynamics import Moves
from poise.tasks.maze.layout import GOAL, MOVES, TRAP
from poise.tasks.task import Task

log = logging.getLogger("poise")

CLASSIC = """\
.........
.       .
.     o .
.       .
........."""
GOAL_REWARD, TRAP_REWARD = 100.0, -5.0


class MazeCoaching(Settings):
    random_starts: bool = setting(False, "start training episodes anywhere", aid=True)
    step_cost: float = setting(0.0, "what the learner pays for a step", aid=True, ge=0, le=1e9)
    lasting_traps: bool = setting(
        False, "the learner pays for a trap each time, not once an episode", aid=True
    )


class Maze(Task):
    """A treasure hunt, from the text of a map. With none, the classic one."""

    Coaching = MazeCoaching
    deterministic = True

    def __init__(self, text: str = CLASSIC, *, name: str = "maze", **settings: Any) -> None:
        super().__init__(**settings)
        self.name, self.text = name, text
        self.layout = formats.parse(text)
        self.states = self.layout.cells.size

    @classmethod
    def read(cls, path: PathLike) -> "Maze":
        text = read_text(path)
        try:
            return cls(text, name=Path(path).name)
        except PoiseError as error:
            raise PoiseError(f"{path}: {error}") from None

    def source(self) -> dict[str, Any]:
        return {"name": self.name, "map": self.text}

    def own_limit(self) -> int:
        return max(30, len(self.layout.walkable))  # the longest path that repeats no cell

    def preset(self, name: str, algo: str) -> dict[str, Any]:
        if name == "textbook":
            return dict(presets.TEXTBOOK)
        cells = self.layout.cells.ravel()[self.layout.walkable]
        return presets.recipe(len(cells), int(sum(cells == TRAP)), TRAP_REWARD, self.max_steps)

    def actions(self, coaching: MazeCoaching) -> tuple[int, ...]:
        return tuple(range(len(MOVES)))

    def action_names(self, coaching: MazeCoaching) -> list[str]:
        return list(MOVES)

    def entry_name(self, entry: int) -> str:
        return "({},{})".format(*self.layout.place(entry))

    def dynamics(self, memory: Memory, coaching: MazeCoaching) -> Moves:
        cells = self.layout.cells.ravel()
        traps = cells == TRAP
        return Moves(
            self.layout.destinations,
            cells,
            starts=np.array([self.layout.start_state]),
            rewards=np.array([0.0, 0.0, GOAL_REWARD, TRAP_REWARD]),
            trap_numbers=traps.cumsum(dtype=np.int32) - 1,
            sprung=memory.integers("sprung", int(traps.sum())),
            step_reward=0.0,
        )

    def coached(self, memory: Memory, coaching: MazeCoaching, discount: float) -> Moves:
        moves = self.dynamics(memory, coaching)
        return moves._replace(
            starts=self.layout.walkable if coaching.random_starts else moves.starts,
            step_cost=coaching.step_cost,
            lasting_traps=coaching.lasting_traps,
        )

    def check(self) -> None:
        distances = self.layout.distances[self.layout.cells.ravel() == GOAL]
        if (distances < 0).all():
            raise PoiseError(f"the treasure in {self.name} is unreachable: walls shut it off")
        if (nearest := distances[distances >= 0].min()) > self.max_steps:
            log.warning(
                f"The treasure is out of reach: it is {nearest} steps away, "
                f"and max_steps is {self.max_steps}."
            )

    def state(self, observation: Any) -> Vector:
        rows, columns = self.layout.cells.shape
        match observation := np.asarray(observation, object).tolist():
            case Integral() if 0 <= int(observation) < self.states:
                return (int(observation),)
            case (_, _):
                row, column = observation
                if row in range(rows) and column in range(columns):
                    return (int(row * columns + column),)
        raise PoiseError(
            f"a state is a cell's number, 0 to {self.states - 1}, or its (row, column)"
        )
