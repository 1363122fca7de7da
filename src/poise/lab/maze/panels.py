"""What fills one board, whether it learns or plans."""

from abc import ABC, abstractmethod
from time import perf_counter

import numpy as np

from poise.api.run import Run
from poise.compile import Array, Floats, Integers
from poise.domains.maps.picture import UNDECIDED
from poise.domains.task import Task
from poise.evaluation.scores import Score, score
from poise.features.features import States
from poise.lab.maze.world import World
from poise.settings import Json

QUICK = 0.01  # seconds, for a score that can be worked out in every frame


class Panel(ABC):
    world: World
    run: Run | None = None
    done: bool
    _scored: tuple[int, Score] | None = None
    _cost = 0.0

    @property
    @abstractmethod
    def settings(self) -> Json: ...

    @property
    @abstractmethod
    def clock(self) -> int:
        """Its steps or sweeps so far."""

    @abstractmethod
    def advance(self, steps: int, seconds: float, spelled_out: bool) -> None: ...

    @abstractmethod
    def moved_to(self, task: Task) -> "Panel":
        """Another, which goes on in a changed map."""

    @abstractmethod
    def table(self) -> tuple[Floats, Floats, Integers]:
        """The actions' values, the states' values, and the policy."""

    @abstractmethod
    def details(self) -> Json: ...

    def go_on(self) -> None:  # noqa: B027 (a planner that is done has nothing left to do)
        """Make room for more, if it is done."""

    @property
    def greedy(self) -> Score | None:
        return self._scored[1] if self._scored and self._scored[0] == self.clock else None

    def judge(self, hurried: bool) -> bool:
        """Score the greedy policy, unless there is no time for that. Return whether it is news."""
        if self.greedy or (hurried and self._cost > QUICK):
            return False
        began, task = perf_counter(), self.world.task
        choices = np.eye(len(task.actions))[self.table()[2]]
        (found,) = score(task, States(task.facts.states), choices[None], jobs=1)
        self._scored, self._cost = (self.clock, found), perf_counter() - began
        return True

    def picture(self, all_values: bool) -> Json:
        (q, values, policy), world = self.table(), self.world
        grid, live = world.grid, world.live

        def on_cells(numbers: Array) -> list[object]:
            cells = np.full(grid.shape, None).ravel()
            known = live[np.isfinite(numbers[live])]
            cells[grid.cells[known]] = numbers[known]
            return list(cells.tolist())

        undecided = q.max(axis=1) == q.min(axis=1)
        arrows = np.where(undecided & self.hides_ties, UNDECIDED, np.argsort(grid.moves)[policy])
        return {
            "map": grid.rows,
            "marks": grid.marks,
            "values": on_cells(values.round(6)),
            "q": [on_cells(q[:, action].round(4)) for action in grid.moves] if all_values else None,
            "arrows": on_cells(arrows),
            "path": world.path(policy) if self.greedy and self.greedy.success else [],
            "verdict": world.verdict(self.greedy) if self.greedy else "",
        } | self.details()

    @property
    def hides_ties(self) -> bool:
        return True
