"""What all finite tasks share, and the task that is just a table of outcomes."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from poise.compile import Integers, Memory, Vector
from poise.domains.task import Task
from poise.envs.env import Dynamics
from poise.errors import PoiseError
from poise.planners.model import Goal, Outcomes, Problem
from poise.recipes.finite import TableFacts, recipe

DIRECTIONS = ("up", "down", "left", "right")


class FiniteTask(Task):
    caveat = ""  # what the model solves, where that is not quite the task
    usual_discount = 0.99
    own_goals: Sequence[int] | None = None  # where the task itself says what a success is
    moves: tuple[int, ...] = ()  # the actions that go up, down, left and right, if any do

    @property
    @abstractmethod
    def problem(self) -> Problem: ...

    @property
    @abstractmethod
    def live(self) -> Integers:
        """The states in which an action is ever taken."""

    @property
    def branching(self) -> int:  # type: ignore[override]
        return int(np.diff(self.problem.model.first).max()) + 1  # and an ending

    @property
    def haste(self) -> int:  # type: ignore[override]
        return int(self.own_goals is not None)

    @property
    def goal(self) -> Goal:
        listed = self.own_goals if self.settings.success is None else self.goal_states()
        return self.problem.goal(listed)

    def goal_states(self) -> list[int] | None:
        if callable(self.settings.success):
            return [state for state in range(self.states) if self.succeeded((state,), True)]
        return super().goal_states()

    def own_success(self, state: Vector, ended: bool) -> bool | None:
        return None if self.own_goals is None else state[0] in self.own_goals

    def pinned(self) -> dict[str, Any]:
        """A list of states can go into a run file, where a function cannot."""
        goals = self.goal_states()
        return super().pinned() | ({} if goals is None else {"success": goals})

    def unused_entries(self) -> Integers:
        return np.setdiff1d(np.arange(self.states), self.live, assume_unique=True)

    def actions(self, aid_settings: Any) -> tuple[int, ...]:
        return tuple(range(self.problem.ends.shape[1]))

    def column_names(self) -> list[str]:
        """The actions in words, where they have any."""
        if len(self.moves) != len(self.actions(None)):
            return self.action_names(None)
        return [DIRECTIONS[self.moves.index(action)] for action in self.actions(None)]

    def state(self, observation: Any) -> Vector:
        number = np.asarray(observation, object).tolist()
        if not (isinstance(number, Integral) and 0 <= int(number) < self.states):
            raise PoiseError(f"a state is a number from 0 to {self.states - 1}")
        return (int(number),)


class Tabulated(FiniteTask):
    AidSettings = TableFacts
    map: str = ""  # to draw on, if its states are the cells of one

    def __init__(
        self,
        outcomes: Outcomes,
        name: str,
        map: str = "",
        moves: tuple[int, ...] = (),
        goals: Sequence[int] | None = None,
    ) -> None:
        super().__init__()
        self.map, self.moves, self.own_goals = map, moves, goals
        self.outcomes, self.name, self.states = outcomes.checked(), name, len(outcomes.starts)
        self._problem = self.outcomes.problem()
        for state in goals or ():
            self.state(state)

    @property
    def problem(self) -> Problem:
        return self._problem

    @cached_property
    def live(self) -> Integers:
        return np.flatnonzero(self.problem.reachable())

    def own_limit(self) -> int:
        return max(1000, self.states)

    def preset(self, name: str, algo: str, given: Mapping[str, Any]) -> dict[str, Any]:
        if name == "textbook":
            return {"steps": 1_000_000}
        slots = self.problem.ends.size
        facts = {
            "certain_outcomes": np.count_nonzero(self.outcomes.chances) == slots,
            "largest_reward": max(0.0, self.best_reward()),
        }
        return recipe(algo, slots, TableFacts.pick({**facts, **given}))

    def best_reward(self) -> float:
        return float(self.outcomes.rewards.max())

    def dynamics(self, memory: Memory, aid_settings: Any) -> Dynamics:
        return self.outcomes.lottery()

    def source(self) -> dict[str, Any]:
        return {
            "kind": "table",
            "name": self.name,
            "map": self.map,
            "moves": self.moves,
            "goals": self.own_goals,
            **self.outcomes._asdict(),
        }
