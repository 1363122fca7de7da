"""Fit dynamics to your own experience, plan on the fit, and try again.

The fit is linear least squares: the change of state over the state, the input and a constant.
The learner knows the task's limits and rewards, and nothing of the plant.
"""

import threading
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, cast

import numpy as np

from poise.agents.exploration import any_from
from poise.agents.settings import AgentSpec, mirror_setting
from poise.agents.values import Values
from poise.compile import Block, Floats, Integers, Vector, column, lanes, largest, part, put
from poise.engine.loop import Limits
from poise.engine.training import Stepper, Training, Worker
from poise.envs.balancing import Balancing
from poise.envs.env import Dynamics
from poise.errors import PoiseError
from poise.planners.q_iteration import Planner, PlanningSettings, blank_table
from poise.settings import setting


class LearnedModelSettings(PlanningSettings):
    random_episodes: int = setting(2, "act at random in the first episodes", ge=1, le=10**6)
    sweeps: int = setting(150, "sweeps over the table after each later episode", ge=1, le=10**6)
    mirror: bool = mirror_setting()


@part
class LinearMotion(NamedTuple):
    gains: Floats  # (state, input, 1) x change of state

    def advance(self, state: Vector, drive: float) -> Vector:
        after, axes = state, len(state)
        for axis in range(axes):
            change = self.gains[axes, axis] * drive + self.gains[axes + 1, axis]
            for source in range(axes):
                change += self.gains[source, axis] * state[source]
            after = put(after, axis, state[axis] + change)
        return after


@part
class Experimenter(NamedTuple):
    """Acts greedily, which on an empty table is at random, and sums what the fit needs."""

    q: Values
    drives: Vector
    moments: Floats  # seeds x features x (features, change of state)

    def act(self, block: Block) -> None:
        self.q.read(block, block.values)
        axes = len(block.state)
        for lane in lanes(block):
            values, luck = column(block.values, lane), block.luck[lane]
            block.action[lane] = any_from(values, largest(values), luck)
            for axis in range(axes):
                block.sample[axis, lane] = block.state[axis, lane]
            block.sample[axes, lane] = self.drives[block.action[lane]]
            block.sample[axes + 1, lane] = 1.0

    def learn(self, block: Block) -> None:
        axes = len(block.state)
        for lane in lanes(block):
            sample, moments = block.sample[:, lane], self.moments[block.row[lane]]
            for axis in range(axes):
                sample[axes + 2 + axis] = block.state[axis, lane] - sample[axis]
            for feature in range(axes + 2):
                for other in range(len(sample)):
                    moments[feature, other] += sample[feature] * sample[other]


def fit(moments: Floats, symmetric: bool) -> LinearMotion:
    """Solve the normal equations. Adding mirrored samples would just cancel the constant."""
    features = len(moments)
    used = features - symmetric
    sizes = np.sqrt(moments.diagonal()[:used]).clip(1e-150)[:, None]
    gains = np.zeros((features, features - 2))
    products, targets = moments[:used, :used] / sizes / sizes.T, moments[:used, features:] / sizes
    if np.isfinite(moments).all():
        gains[:used] = np.linalg.lstsq(products, targets, rcond=1e-12)[0] / sizes
    return LinearMotion(gains)


def experimenter(settings: LearnedModelSettings, plan: AgentSpec) -> Experimenter:
    if not plan.drives:
        raise PoiseError("learned-model fits a plant's motion: it needs a balancing task")
    q, memory, axes = blank_table(settings, plan), plan.memory, plan.corners - 1
    features = axes + 2
    memory.scratch("values", float, plan.actions)
    memory.scratch("sample", float, features + axes)
    memory.integers("planned")  # the steps of experience behind the current table
    moments = memory.floats("moments", features, features + axes)
    return Experimenter(q, plan.drives, moments)


class LearnedModel(Training):
    agent: Experimenter
    settings: LearnedModelSettings

    def done(self, rows: Any = slice(None), goal: Limits | None = None) -> Any:
        return super().done(rows, goal) & ~self.owes_a_plan(rows)

    def owes_a_plan(self, rows: Any) -> Any:
        steps, episodes, age, planned = (
            self.memory.arrays[name][rows] for name in ("steps", "episodes", "age", "planned")
        )
        due = (age == 0) & (episodes >= self.settings.random_episodes) | super().done(rows)
        return due & (planned < steps)

    def imagined(self, row: int) -> Dynamics:
        """The task with the plant taken out, and the fit put in."""
        motion = fit(self.agent.moments[row], self.settings.mirror)
        return cast(Balancing, self.dynamics)._replace(motion=motion)

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.imagined(0), self.table, self.settings.discount)

    def plan(self, row: int, stop: threading.Event) -> None:
        """Plan on a copy, so that a run that is stopped midway plans the same when resumed."""
        arrays = self.memory.arrays
        q = arrays["q"][row].copy()
        for _ in islice(self.planner.sweeps(self.imagined(row), q), self.settings.sweeps):
            if stop.is_set():
                return
        arrays["q"][row], arrays["planned"][row] = q, arrays["steps"][row]

    def stepper(self, row: int) -> Stepper:
        return _PlanningStepper(self, row)

    def deal(self, rows: Integers, workers: int) -> list[Integers]:
        return list(rows[:, None])

    def worker(self, goal: Limits, workers: int) -> Worker:
        _ = self.kernel(1), self.planner  # compile before the clock starts

        def work(rows: Integers, stop: threading.Event) -> None:
            stepper = _PlanningStepper(self, rows[0], stop)
            while not (self.done(rows[0], goal) or stop.is_set()):
                stepper.advance(1000, self.memory.arrays["episodes"][rows[0]] + 1)

        return work


class _PlanningStepper(Stepper):
    training: LearnedModel

    def __init__(
        self, training: LearnedModel, row: int, stop: threading.Event | None = None
    ) -> None:
        super().__init__(training, row)
        self.stop = stop or threading.Event()

    def advance(self, ticks: int, pause: int) -> None:
        row = int(self.rows[0])
        if not self.training.owes_a_plan(row):
            super().advance(ticks, min(pause, self.training.memory.arrays["episodes"][row] + 1))
        if self.training.owes_a_plan(row):
            self.training.plan(row, self.stop)
