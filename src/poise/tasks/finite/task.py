"""What all finite tasks share, and the task that is just a table of outcomes."""

from abc import abstractmethod
from numbers import Integral
from typing import Any

import numpy as np

from poise.compiled import Integers, Memory, Vector
from poise.errors import PoiseError
from poise.tasks.dynamics import Dynamics
from poise.tasks.finite.model import Outcomes, Problem
from poise.tasks.finite.recipe import recipe
from poise.tasks.task import Task


class FiniteTask(Task):
    caveat = ""  # what the model solves, where that is not quite the task
    usual_discount = 0.99

    @property
    @abstractmethod
    def problem(self) -> Problem: ...

    @property
    def branching(self) -> int:  # type: ignore[override]
        return int(np.diff(self.problem.model.first).max()) + 1  # and an ending

    @property
    def live(self) -> Integers:
        """The states in which an action is ever taken."""
        return np.flatnonzero(
            self.problem.model.rewards.any(axis=1) | (self.problem.ends < 1).any(axis=1)
        )

    def actions(self, coaching: Any) -> tuple[int, ...]:
        return tuple(range(self.problem.ends.shape[1]))

    def state(self, observation: Any) -> Vector:
        number = np.asarray(observation, object).tolist()
        if not (isinstance(number, Integral) and 0 <= int(number) < self.states):
            raise PoiseError(f"a state is a number from 0 to {self.states - 1}")
        return (int(number),)


class Tabulated(FiniteTask):
    map: str = ""  # to draw on, if its states are the cells of one
    moves: tuple[int, ...] = ()  # the actions that go up, down, left and right there

    def __init__(
        self, outcomes: Outcomes, name: str, map: str = "", moves: tuple[int, ...] = ()
    ) -> None:
        super().__init__()
        self.map, self.moves = map, moves
        self.outcomes, self.name, self.states = outcomes.checked(), name, len(outcomes.starts)
        self._problem = self.outcomes.problem()

    @property
    def problem(self) -> Problem:
        return self._problem

    def own_limit(self) -> int:
        return max(1000, self.states)

    def preset(self, name: str, algo: str) -> dict[str, Any]:
        if name == "textbook":
            return {"steps": 1_000_000}
        certain = (
            self.problem.model.chances.min(initial=1) == 1
            and np.isin(self.problem.ends, (0, 1)).all()
        )
        return recipe(algo, self.problem.ends.size, self.best_reward(), bool(certain))

    def best_reward(self) -> float:
        return float(self.outcomes.rewards.max())

    def dynamics(self, memory: Memory, coaching: Any) -> Dynamics:
        return self.outcomes.lottery()

    def source(self) -> dict[str, Any]:
        return {
            "kind": "table",
            "name": self.name,
            "map": self.map,
            "moves": self.moves,
            **self.outcomes._asdict(),
        }
