"""Q-iteration on the given model (Busoniu and others, 2010). It needs no experience.

Its budget is in sweeps over the table. A run counts those as episodes, and updates as steps.
"""

import threading

import numpy as np

from poise.agents.agent import Traits
from poise.agents.pseudocode import Lines, sweep, table, within
from poise.compile import Integers
from poise.engine.budget import Limits, Sweeps
from poise.engine.method import Method
from poise.engine.process import Job, Process, Worker
from poise.language import tr
from poise.planners.grid_model import GridPlanner, PlanningSettings
from poise.settings import Given


class QIteration(Process):
    def __init__(self, settings: PlanningSettings, job: Job) -> None:
        super().__init__(job)
        self.planner = GridPlanner(job.spec, settings.discount)
        job.spec.table("q")

    def deal(self, rows: Integers, workers: int) -> list[Integers]:
        return [rows]  # nothing is random, so all seeds share one plan

    def worker(self, goal: Limits, workers: int) -> Worker:
        q, arrays = self.memory.arrays["q"], self.memory.arrays
        self.planner.compile(self.job.env)

        def work(rows: Integers, stop: threading.Event) -> None:
            sweeps = self.planner.sweeps(self.job.env, q[0], int(arrays["episodes"][0]))
            while not (self.done(goal=goal).all() or stop.is_set()):
                next(sweeps)
                arrays["episodes"] += 1
                arrays["steps"] += q[0].size
            np.copyto(q[1:], q[0])

        return work


def pseudocode(settings: Given) -> Lines:
    return [table(settings), *within(tr("For each sweep:"), *sweep())]


PLANNER = Method(
    "q-iteration",
    "Q-iteration",
    "plans the table on the given model",
    PlanningSettings,
    QIteration,
    Traits(model="given"),
    Sweeps,
    ignores=("training_starts",),
)
