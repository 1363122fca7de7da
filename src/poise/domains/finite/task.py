"""What all tasks with numbered states share, and the task that is just a table of outcomes."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from numbers import Integral
from typing import Self

import numpy as np

from poise.agents.agent import Traits
from poise.compile import Memory, Vector
from poise.domains.labels import Labels, as_data
from poise.domains.maps.board import Board
from poise.domains.maps.formats import parse
from poise.domains.task import Facts, Task
from poise.envs.env import Env
from poise.envs.tabular import Outcomes
from poise.envs.wrappers import StartsAmong
from poise.errors import PoiseError
from poise.language import tr
from poise.planners.model import USUAL_DISCOUNT, DecisionProcess, Finite, problem_of
from poise.recipes.finite import TableAids, TableFacts, TableShape, recipe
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
        if goals is None:
            return super().pinned()
        return super().pinned() | {"success": [as_data(self.observation((n,))) for n in goals]}

    def state(self, observation: object) -> Vector:
        if self.labels:
            return super().state(observation)
        number, states = np.asarray(observation, object).tolist(), self.facts.states
        if not (isinstance(number, Integral) and 0 <= int(number) < states):
            raise PoiseError(f"a state is a number from 0 to {states - 1}")
        return (int(number),)


class Tabulated(FiniteTask):
    Aids = TableAids
    aids: TableAids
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
        labels: Labels | None = None,
    ) -> None:
        super().__init__()
        self.name, self.map, self._goals, self._outcomes = name, map, goals, outcomes.checked()
        self.problem: DecisionProcess = problem_of(self._outcomes)
        self.live = np.flatnonzero(self.problem.reachable())
        self.moves = tuple(moves) if sorted(moves) == list(self.actions) == [0, 1, 2, 3] else ()
        for state in goals or ():
            self.state(state)
        if labels and (len(labels.states), len(labels.actions)) != self.problem.ends.shape:
            raise PoiseError("the names do not fit the table")
        self.labels = labels

    @classmethod
    def restored(cls, source: Given) -> "Tabulated":
        outcomes = Outcomes(*(source[field] for field in Outcomes._fields))
        drawing = str(source["map"]), source["moves"], source["goals"]
        labels = Labels.restored(source) if "states" in source else None
        task = cls(outcomes, str(source["name"]), *drawing, labels)
        task.options, task.discount = dict(source.get("options", {})), source.get("discount")
        return task

    def source(self) -> Json:
        drawing = {"map": self.map, "moves": self.moves, "goals": self._goals}
        source = {"kind": "table", "name": self.name, **drawing, **self.outcomes._asdict()}
        source |= {"options": dict(self.options)} if self.options else {}
        source |= {} if self.discount is None else {"discount": self.discount}
        return source | (self.labels.source() if self.labels else {})

    def with_code_of(self, other: Task) -> Self | None:
        """A table needs no code, but only that has states and actions of the user's classes."""
        ours, theirs = self.source(), other.source()
        same = all(np.array_equal(ours[key], theirs.get(key, ())) for key in ours.keys() - {"name"})
        return self._with(labels=other.labels) if self.labels and same else None

    @property
    def about(self) -> str:
        if self.labels is None:
            return ""
        return tr(
            "{states:,} states and {actions:,} actions, with an exact model",
            states=len(self.live),
            actions=len(self.actions),
        )

    @property
    def outcomes(self) -> Outcomes:
        return self._outcomes

    def declare(self) -> Facts:
        states, most = len(self.problem.starts), int(np.diff(self.problem.model.first).max())
        return Facts(
            max(1000, states), states, haste=int(self._goals is not None), branching=most + 1
        )

    @property
    def actions(self) -> tuple[Hashable, ...]:
        return tuple(
            self.labels.actions.values if self.labels else range(self.problem.ends.shape[1])
        )

    def env(self, memory: Memory) -> Env:
        return self.outcomes.sampler()

    def training_env(self, memory: Memory, discount: float) -> Env:
        """Wrapped whatever the aids, so that all presets share their compiled code."""
        own_share = self.aids.own_starts if self.aids.random_starts else 1.0
        return StartsAmong(self.env(memory), self.live, 0, own_share)

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        own = {} if self.discount is None else {"discount": self.discount}
        if preset == "textbook":
            return own | {"steps": 1_000_000}
        legal = self.problem.model.legal
        certain = np.count_nonzero(self.outcomes.chances) == legal.size
        facts = TableFacts.pick({"certain_outcomes": certain, **given})
        pairs, endless = int(legal[self.live].sum()), not self.problem.ends[self.live].any()
        shape = TableShape(pairs, legal.shape[1], self.max_steps, endless, self.problem.recurs())
        return recipe(traits, shape, facts, given.keys(), self.discount)

    @cached_property
    def model(self) -> Finite:
        names = self.action_names() if self.labels else ()
        usual = USUAL_DISCOUNT if self.discount is None else self.discount
        return Finite(self.problem, self.live, self.goals(), self.moves, usual, labels=names)

    @property
    def board(self) -> Board | None:
        layout = parse(self.map, None, None, None) if self.map and self.moves else None
        return (
            Board(layout, self.moves) if layout and layout.cells.size == self.facts.states else None
        )

    def own_goals(self) -> Sequence[int] | None:
        return self._goals
