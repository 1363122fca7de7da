"""Q-iteration on the given model (Busoniu and others, 2010). It needs no experience.

An episode is one sweep over the table, and steps count the updates.
"""

import threading
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from poise.agents.settings import AgentSpec, discount_setting
from poise.agents.values import Values
from poise.compile import Floats, Integers
from poise.engine.loop import Limits
from poise.engine.training import Stepper, Training, Worker
from poise.envs.env import Dynamics
from poise.errors import PoiseError
from poise.features.grid import Grid
from poise.planners.grid_model import room_for, sweep, tabulate
from poise.settings import Settings


class PlanningSettings(Settings):
    discount: float = discount_setting(0.99)


class Planner:
    """Sweeps tables over the model of any dynamics of one kind."""

    def __init__(self, dynamics: Dynamics, grid: Any, discount: float) -> None:
        self.grid, self.discount = grid, discount
        model, q = room_for(grid, 0), np.empty((0, 0))
        self._tabulate = tabulate.compiled_for(dynamics, grid, model)
        self._sweep = sweep.compiled_for(model, q, q.ravel(), discount, False)

    def sweeps(self, dynamics: Dynamics, q: Floats, first: int = 0) -> Iterator[None]:
        """Sweep once more for each item that is asked for, to and fro."""
        model, values = room_for(self.grid, q.shape[1]), q.max(axis=1)
        self._tabulate(dynamics, self.grid, model)
        for number in count(first):
            yield self._sweep(model, q, values, self.discount, number % 2 == 1)


def blank_table(settings: PlanningSettings, plan: AgentSpec) -> Values:
    if not isinstance(plan.layout, Grid):
        raise PoiseError("planning on a model needs table=grid; `poise solve` plans a finite task")
    plan.memory.reserve(12 * plan.entries * plan.actions * (plan.corners + 3))  # for the model
    return plan.table("q")


class QIteration(Training):
    def stepper(self, row: int) -> Stepper:
        raise PoiseError("q-iteration plans, so it has no episodes or steps to show")

    def deal(self, rows: Integers, workers: int) -> list[Integers]:
        return [rows]  # nothing is random, so all seeds share one plan

    def worker(self, goal: Limits, workers: int) -> Worker:
        q, arrays = self.memory.arrays["q"], self.memory.arrays
        planner = Planner(self.dynamics, self.table, self.settings.discount)

        def work(rows: Integers, stop: threading.Event) -> None:
            sweeps = planner.sweeps(self.dynamics, q[0], int(arrays["episodes"][0]))
            while not (self.done(goal=goal).all() or stop.is_set()):
                next(sweeps)
                arrays["episodes"] += 1
                arrays["steps"] += q[0].size
            np.copyto(q[1:], q[0])

        return work
