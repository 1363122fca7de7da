"""The exact answer to a task that never ends, by its average reward."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from poise.compile import Flags, Floats, Integers
from poise.domains.finite.solution import Solution
from poise.errors import PoiseError
from poise.planners import average_reward
from poise.planners.sweeps import Iterate
from poise.settings import Json


@dataclass(frozen=True)
class AverageSolution(Solution):
    """Its values are differential: what a state earns over the average, beside another."""

    @cached_property
    def _solved(self) -> tuple[Floats, Floats]:
        finite = self.finite
        if finite.problem.ends[finite.live].any():
            raise PoiseError(
                f"an average reward is for tasks that never end, and {self.task.name} can"
            )
        return average_reward.optimal_gains(finite.problem.model, finite.live)

    @cached_property
    def v(self) -> Floats:
        return self._solved[1]

    @property
    def average_reward(self) -> float:
        return float(self.finite.problem.starts @ self._solved[0])

    def average_of(self, policy: Integers) -> float:
        problem = self.finite.problem
        return float(
            problem.starts @ average_reward.policy_gains(problem.model, self.finite.live, policy)
        )

    @cached_property
    def residual(self) -> float:
        live = self.finite.live
        size = abs(self.v).max() + abs(self._solved[0]).max()
        return float(abs(self._backups.max(axis=1) - self.v)[live].max() / (size or 1))

    @property
    def solves_bellman(self) -> bool:
        return self.residual <= self.accuracy

    @cached_property
    def direct(self) -> Flags:
        return self.best_actions()

    def iterates(self) -> Iterator[Iterate]:
        raise PoiseError("the solver for an average reward has no sweeps to show")

    def as_dict(self) -> Json:
        facts = super().as_dict()
        settings = {k: v for k, v in facts["settings"].items() if k not in ("discount", "method")}
        return facts | {"settings": settings, "average_reward": self.average_reward}

    @cached_property
    def _backups(self) -> Floats:
        values = average_reward.differential_values(self.finite.problem.model, *self._solved)
        values[self.finite.unused] = np.where(self.finite.problem.model.legal, 0, -np.inf)[
            self.finite.unused
        ]
        return values
