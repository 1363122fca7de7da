"""What all tasks with numbered states share, and the task that is just a table of outcomes."""

from collections.abc import Sequence
from functools import cached_property
from numbers import Integral

import numpy as np

from poise.agents.agent import Traits
from poise.compile import Memory, Vector
from poise.domains.maps.board import Board
from poise.domains.maps.formats import parse
from poise.domains.task import Domain, Facts, Task
from poise.envs.env import Env
from poise.envs.tabular import Outcomes
from poise.errors import PoiseError
from poise.planners.model import DecisionProcess, Finite, problem_of
from poise.recipes.finite import TableFacts, recipe
from poise.settings import Given, Json


class FiniteTask(Task):
    def own_goals(self) -> Sequence[int] | None:
        """Where the task itself says what a success is."""
        return None

    def goals(self) -> Sequence[int] | None:
        return self.own_goals() if self.settings.success is None else self.goal_states()

    def goal_states(self) -> list[int] | None:
        if callable(self.settings.success):
            return [state for state in range(self.facts.states) if self.succeeded((state,), True)]
        return super().goal_states()

    def own_success(self, state: Vector, ended: bool) -> bool | None:
        return None if (goals := self.own_goals()) is None else state[0] in goals

    def pinned(self) -> Json:
        """A list of states can go into a run file, where a function cannot."""
        goals = self.goal_states()
        return super().pinned() | ({} if goals is None else {"success": goals})

    def state(self, observation: object) -> Vector:
        number, states = np.asarray(observation, object).tolist(), self.facts.states
        if not (isinstance(number, Integral) and 0 <= int(number) < states):
            raise PoiseError(f"a state is a number from 0 to {states - 1}")
        return (int(number),)


class Tabulated(FiniteTask):
    Aids = TableFacts
    map = ""  # to draw on, if its states are the cells of one
    moves: tuple[int, ...] = ()
    _goals: Sequence[int] | None = None

    def __init__(
        self,
        outcomes: Outcomes,
        name: str,
        map: str = "",
        moves: Sequence[int] = (),
        goals: Sequence[int] | None = None,
    ) -> None:
        super().__init__()
        self.name, self.map, self._goals, self._outcomes = name, map, goals, outcomes.checked()
        self.problem: DecisionProcess = problem_of(self._outcomes)
        self.live = np.flatnonzero(self.problem.reachable())
        self.moves = tuple(moves) if sorted(moves) == list(self.actions) == [0, 1, 2, 3] else ()
        for state in goals or ():
            self.state(state)

    @classmethod
    def restored(cls, source: Given) -> "Tabulated":
        outcomes = Outcomes(*(source[field] for field in Outcomes._fields))
        return cls(
            outcomes, str(source["name"]), str(source["map"]), source["moves"], source["goals"]
        )

    def source(self) -> Json:
        drawing = {"map": self.map, "moves": self.moves, "goals": self._goals}
        return {"kind": "table", "name": self.name, **drawing, **self.outcomes._asdict()}

    @property
    def outcomes(self) -> Outcomes:
        return self._outcomes

    def declare(self) -> Facts:
        states, most = len(self.problem.starts), int(np.diff(self.problem.model.first).max())
        return Facts(
            max(1000, states), states, haste=int(self._goals is not None), branching=most + 1
        )

    @property
    def actions(self) -> tuple[int, ...]:
        return tuple(range(self.problem.ends.shape[1]))

    def env(self, memory: Memory) -> Env:
        return self.outcomes.sampler()

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        if preset == "textbook":
            return {"steps": 1_000_000}
        outcomes, slots = self.outcomes, self.problem.ends.size
        facts = {
            "certain_outcomes": np.count_nonzero(outcomes.chances) == slots,
            "largest_reward": max(0.0, outcomes.rewards.max()),
        }
        return recipe(traits, slots, TableFacts.pick({**facts, **given}))

    @cached_property
    def model(self) -> Finite:
        return Finite(self.problem, self.live, self.goals(), self.moves)

    @property
    def board(self) -> Board | None:
        layout = parse(self.map, None, None, None) if self.map and self.moves else None
        return (
            Board(layout, self.moves) if layout and layout.cells.size == self.facts.states else None
        )

    def own_goals(self) -> Sequence[int] | None:
        return self._goals


DOMAIN = Domain(stored={"table": Tabulated.restored})
