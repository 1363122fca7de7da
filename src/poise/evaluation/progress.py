"""How good a seed's table was at each checkpoint."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from poise.agents.agent import Traits
from poise.compile import Floats
from poise.domains.finite.solution import Solution
from poise.domains.task import Task
from poise.engine.checkpoints import Checkpoints
from poise.evaluation.scores import score
from poise.features.features import Features

MEASURES = ("steps", "episodes", "return", "regret", "cumulative_regret", "q_error")


class Yardstick(NamedTuple):
    """What a run's tables are measured by. What cannot be known is NaN."""

    task: Task
    features: Features
    traits: Traits
    optimum: Callable[[Task], Solution | None]
    own_episodes: bool  # training has the task's own starts, rewards and limit

    def measure(self, seed: int, points: Checkpoints, jobs: int | None = None) -> Floats:
        """Checkpoints x MEASURES. Each is measured on the task as it stood then."""
        table = np.full((len(points.steps), len(MEASURES)), np.nan)
        table[:, 0], table[:, 1] = points.steps, points.episodes
        stages = [self.task.stage(steps) for steps in points.steps.tolist()]
        for task in set(stages):
            rows = np.array([stage is task for stage in stages])
            table[rows, 2:] = self._on(task, seed, Checkpoints(*(a[rows] for a in points)), jobs)
        return table

    def _on(self, task: Task, seed: int, points: Checkpoints, jobs: int | None) -> Floats:
        q, unknown = points.q, np.full(len(points.q), np.nan)
        returns = np.array(
            [s.returns for s in score(task, self.features, q, [seed] * len(q), jobs)]
        )
        optimum = self.optimum(task)
        if optimum is None or optimum.finite.caveat:
            return np.column_stack([returns, unknown, unknown, unknown])
        best = optimum.best_return
        total = points.episodes * best - points.paid if self.own_episodes else unknown
        valued = self.traits.action_values and optimum.bounded
        errors = self._errors(optimum, q) if valued else unknown
        return np.column_stack([returns, (best - returns).clip(0), total, errors])

    def _errors(self, optimum: Solution, q: Floats) -> Floats:
        occurs = np.isfinite(optimum.table)
        occurs[optimum.finite.unused] = False
        with np.errstate(all="ignore"):  # a table may have diverged
            gaps = q[:, occurs] - optimum.table[occurs]
            if self.traits.average:  # such values are fixed only up to a constant
                gaps -= gaps.mean(axis=1, keepdims=True)
            return np.asarray(np.sqrt(np.mean(gaps**2, axis=1)))
