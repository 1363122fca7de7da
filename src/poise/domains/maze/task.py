"""The maze task."""

import os
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from pydantic import field_validator

from poise.agents.agent import Traits
from poise.compile import Floats, Memory, Vector
from poise.domains.finite.task import FiniteTask
from poise.domains.maps import formats
from poise.domains.maps.board import Board
from poise.domains.maps.images import SUFFIXES, read_picture
from poise.domains.maps.layout import GOAL, MOVES, TRAP, Layout, Place
from poise.domains.maze.env import Moves, outcomes
from poise.domains.task import Domain, Facts
from poise.envs.env import Env
from poise.envs.tabular import Outcomes
from poise.envs.wrappers import StartsAmong, StepCost
from poise.errors import PoiseError, unknown
from poise.files.reading import PathLike, read_text
from poise.planners.model import DecisionProcess, Finite, problem_of
from poise.recipes.finite import Certainty
from poise.recipes.maze import TEXTBOOK, MazeFacts, recipe
from poise.settings import Given, Json, TaskSettings, setting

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
    starts_in_turn: int = setting(
        0, "but in order, so many at each cell", aid=True, needs="random_starts", ge=0, le=1000
    )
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

    Own, Aids = MazeSettings, MazeAids
    settings: MazeSettings
    aids: MazeAids
    actions = (0, 1, 2, 3)

    def __init__(
        self, text: formats.Map | PathLike = CLASSIC, *, name: str | None = None, **settings: object
    ) -> None:
        super().__init__(**settings)
        if isinstance(text, os.PathLike):
            self.path, name = Path(text).absolute(), name or Path(text).name
            text = (read_picture if self.path.suffix.lower() in SUFFIXES else read_text)(text)
        self.name, self.text = name or "maze", formats.as_text(text)

    @classmethod
    def read(cls, path: PathLike, **settings: object) -> "Maze":
        return cls(Path(path), name=None, **settings)

    def source(self) -> Json:
        return {"kind": "map", "name": self.name, "map": self.text}

    @property
    def layout(self) -> Layout:
        rules = self.settings
        try:
            return formats.parse(self.text, rules.format, rules.start, rules.goal)
        except PoiseError as error:
            raise PoiseError(f"{self.name}: {error}") from None

    @property
    def rewards(self) -> Floats:
        rules = self.settings
        extras = 0, 0, rules.goal_reward, rules.trap_reward, rules.hole_reward
        return np.array([extra + rules.step_reward for extra in extras])

    def declare(self) -> Facts:
        layout, slips = self.layout, bool(self.settings.slip)
        longest = max(30, len(layout.walkable))  # of the paths that repeat no cell
        limit = max(200, 4 * longest) if slips else longest
        return Facts(limit, layout.cells.size, (), not slips, haste=1, branching=1 + 2 * slips)

    def env(self, memory: Memory) -> Env:
        layout, traps = self.layout, self.layout.cells.ravel() == TRAP
        return Moves(
            layout.ahead,
            layout.strides,
            layout.start_state,
            self.rewards,
            self.settings.slip,
            trap_numbers=traps.cumsum(dtype=np.int32) - 1,
            sprung=memory.integers("sprung", int(traps.sum())),
            lasting_traps=self.aids.lasting_traps,
        )

    def training_env(self, memory: Memory, discount: float) -> Env:
        """Wrapped whatever the aids, so that all presets share their compiled code."""
        layout, aids = self.layout, self.aids
        starts = layout.walkable if aids.random_starts else np.array([layout.start_state])
        return StartsAmong(StepCost(self.env(memory), aids.step_cost), starts, aids.starts_in_turn)

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        if preset == "textbook":
            return dict(TEXTBOOK)
        layout, rules = self.layout, self.settings
        traps = int(np.sum(layout.cells.flat[layout.walkable] == TRAP))
        prices = {name: getattr(rules, name) for name in MazeFacts._fields[3:]}
        facts = MazeFacts(len(layout.walkable), traps, self.max_steps, **prices)
        told = Certainty.pick({"certain_outcomes": not rules.slip, **given})
        return recipe(facts, traits, told.certain_outcomes)

    @cached_property
    def model(self) -> Finite:
        layout, rules = self.layout, self.settings
        # Without slips, no best path meets a trap twice, so it does not matter that they vanish.
        vanishing = rules.slip and rules.trap_reward and TRAP in layout.cells
        return Finite(
            _problem(layout, tuple(self.rewards), rules.slip),
            layout.walkable,
            self.goals(),
            self.actions,
            self.recipe("default", Traits(), {})["discount"],
            "the same map with traps that never vanish" if vanishing else "",
        )

    @property
    def outcomes(self) -> Outcomes:
        return outcomes(self.layout, self.rewards, self.settings.slip).checked()

    @property
    def board(self) -> Board:
        return Board(self.layout, self.actions, self.text)

    def own_goals(self) -> Sequence[int]:
        return self.layout.goals

    def pinned(self) -> Json:
        return super().pinned() | {"format": self.layout.family}

    def action_names(self) -> list[str]:
        return list(MOVES)

    def entry_name(self, entry: int) -> str:
        return "({},{})".format(*self.layout.place(entry))

    def check(self) -> None:
        super().check()
        if not self.layout.reachable[self.layout.cells.ravel() == GOAL].any():
            raise PoiseError(f"the treasure in {self.name} is unreachable from the start")

    def state(self, observation: object) -> Vector:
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
def _problem(layout: Layout, rewards: Vector, slip: float) -> DecisionProcess:
    return problem_of(outcomes(layout, np.array(rewards), slip))


def _opened(path: object, settings: Json) -> Maze | None:
    return (
        Maze(Path(path)) if isinstance(path, str | os.PathLike) and os.path.exists(path) else None
    )


DOMAIN = Domain(
    {"maze": (Maze, "the classic treasure maze; or give a map file's path")},
    {"map": lambda source: Maze(str(source["map"]), name=str(source["name"]))},
    _opened,
)
