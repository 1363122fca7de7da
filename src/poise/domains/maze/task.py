"""The maze task."""

import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import field_validator

from poise.compile import Floats, Integers, Memory, Vector
from poise.domains.finite.task import FiniteTask
from poise.domains.maps import formats
from poise.domains.maps.layout import GOAL, MOVES, TRAP, Layout, Place
from poise.domains.maze.env import Moves, outcomes
from poise.errors import PoiseError, unknown
from poise.files.reading import PathLike, read_text
from poise.planners.model import Problem
from poise.recipes import maze as recipe
from poise.recipes.finite import Certainty
from poise.settings import TaskSettings, setting

CLASSIC = """\
.........
.       .
.     o .
.       .
........."""


class MazeSettings(TaskSettings):
    format: str | None = setting(None, f"the map's family: {', '.join(formats.FAMILIES)}")
    start: Place | None = setting(None, "start here, and not where the map says", "row, column")
    goal: Place | None = setting(None, "put the only goal here", "row, column")
    step_reward: float = setting(0.0, "paid for every step", ge=-1e6, le=0)
    goal_reward: float = setting(100.0, "paid on top at a goal", ge=-1e6, le=1e6)
    trap_reward: float = setting(-5.0, "paid on top at a trap, once an episode", ge=-1e6, le=0)
    hole_reward: float = setting(0.0, "paid on top at a hole", ge=-1e6, le=1e6)
    slip: float = setting(0.0, "the chance of moving sideways instead, split evenly", ge=0, le=1)

    @field_validator("format")
    @classmethod
    def _known(cls, name: str | None) -> str | None:
        if name is not None and name not in formats.FAMILIES:
            raise unknown("format", name, formats.FAMILIES)
        return name


class MazeAids(Certainty):
    random_starts: bool = setting(False, "start training episodes anywhere", aid=True)
    step_cost: float = setting(
        0.0, "what the learner alone pays for a step", aid=True, ge=0, le=1e9
    )
    lasting_traps: bool = setting(
        False, "the learner pays for a trap each time, not once an episode", aid=True
    )


class Maze(FiniteTask):
    """A treasure hunt, from a map in any family. With none, the classic one.

    The map is its text, a list of rows, an array, or a `Path`.
    """

    Own = MazeSettings
    AidSettings = MazeAids
    moves = (0, 1, 2, 3)

    def __init__(
        self, text: formats.Map | PathLike = CLASSIC, *, name: str | None = None, **settings: Any
    ) -> None:
        super().__init__(**settings)
        if isinstance(text, os.PathLike):
            self.path, name, text = Path(text).absolute(), name or Path(text).name, read_text(text)
        self.name, self.text = name or "maze", formats.as_text(text)

    @classmethod
    def read(cls, path: PathLike, **settings: Any) -> "Maze":
        return cls(Path(path), **settings)

    @property
    def layout(self) -> Layout:
        rules = self.settings
        try:
            return formats.parse(self.text, rules.format, rules.start, rules.goal)
        except PoiseError as error:
            raise PoiseError(f"{self.name}: {error}") from None

    @property
    def states(self) -> int:  # type: ignore[override]
        return self.layout.cells.size

    @property
    def deterministic(self) -> bool:  # type: ignore[override]
        return not self.settings.slip

    @property
    def branching(self) -> int:  # type: ignore[override]
        return 1 if self.deterministic else 3

    @property
    def live(self) -> Integers:
        return self.layout.walkable

    @property
    def own_goals(self) -> list[int]:  # type: ignore[override]
        return self.layout.goals

    @property
    def caveat(self) -> str:  # type: ignore[override]
        # Without slips, no best path meets a trap twice, so it does not matter that they vanish.
        matters = self.settings.slip and self.settings.trap_reward and TRAP in self.layout.cells
        return "the same map with traps that never vanish" if matters else ""

    @property
    def usual_discount(self) -> float:  # type: ignore[override]
        return float(self.preset("default", "q-learning", {})["discount"])

    @property
    def rewards(self) -> Floats:
        rules = self.settings
        extras = 0, 0, rules.goal_reward, rules.trap_reward, rules.hole_reward
        return np.array([extra + rules.step_reward for extra in extras])

    @property
    def problem(self) -> Problem:
        return _problem(self.layout, tuple(self.rewards), self.settings.slip)

    def source(self) -> dict[str, Any]:
        return {"kind": "map", "name": self.name, "map": self.text}

    def pinned(self) -> dict[str, Any]:
        return super().pinned() | {"format": self.layout.family}

    def own_limit(self) -> int:
        longest = max(30, len(self.layout.walkable))  # of the paths that repeat no cell
        return longest if self.deterministic else max(200, 4 * longest)

    def preset(self, name: str, algo: str, given: Mapping[str, Any]) -> dict[str, Any]:
        if name == "textbook":
            return dict(recipe.TEXTBOOK)
        traps = int(np.sum(self.layout.cells.ravel()[self.live] == TRAP))
        told = Certainty.pick({"certain_outcomes": self.deterministic, **given})
        facts = recipe.MazeFacts(len(self.live), traps, self.max_steps, self.settings)
        return recipe.recipe(facts, algo, told.certain_outcomes)

    def actions(self, aid_settings: Any) -> tuple[int, ...]:
        return tuple(range(len(MOVES)))

    def action_names(self, aid_settings: Any) -> list[str]:
        return list(MOVES)

    def entry_name(self, entry: int) -> str:
        return "({},{})".format(*self.layout.place(entry))

    def dynamics(self, memory: Memory, aid_settings: Any) -> Moves:
        traps = self.layout.cells.ravel() == TRAP
        return Moves(
            self.layout.ahead,
            self.layout.strides,
            starts=np.array([self.layout.start_state]),
            rewards=self.rewards,
            slip=self.settings.slip,
            trap_numbers=traps.cumsum(dtype=np.int32) - 1,
            sprung=memory.integers("sprung", int(traps.sum())),
        )

    def coached(self, memory: Memory, aid_settings: MazeAids, discount: float) -> Moves:
        moves = self.dynamics(memory, aid_settings)
        return moves._replace(
            starts=self.layout.walkable if aid_settings.random_starts else moves.starts,
            step_cost=aid_settings.step_cost,
            lasting_traps=aid_settings.lasting_traps,
        )

    def check(self) -> None:
        super().check()
        if not self.layout.reachable[self.layout.cells.ravel() == GOAL].any():
            raise PoiseError(f"the treasure in {self.name} is unreachable from the start")

    def state(self, observation: Any) -> Vector:
        rows, columns = self.layout.cells.shape
        match np.asarray(observation, object).tolist():
            case (row, column):
                if row in range(rows) and column in range(columns):
                    return (int(row * columns + column),)
                raise PoiseError(
                    f"a state is a number, or a (row, column) within {rows} x {columns}"
                )
        return super().state(observation)


@lru_cache(maxsize=2)
def _problem(layout: Layout, rewards: Vector, slip: float) -> Problem:
    return outcomes(layout, np.array(rewards), slip).problem()
