"""Fit dynamics to your own experience, plan on the fit, and try again.

The fit is linear least squares: the change of state over the state, the input and a constant.
The learner knows the task's limits and rewards, and nothing of the plant.
"""

import threading
from itertools import islice
from typing import NamedTuple

import numpy as np

from poise.agents.agent import Agent, Change, Traits, Transition, changed
from poise.agents.exploration import any_from
from poise.agents.settings import mirror_setting
from poise.agents.values import Values
from poise.compile import Context, Flags, Floats, Integers, Vector, largest, part, put
from poise.compile.memory import MAX_COUNT
from poise.engine.budget import Budget, Limits
from poise.engine.method import Method
from poise.engine.process import Job, Rows, Worker
from poise.engine.training import OneLane, Training
from poise.envs.env import Env, innermost, rebuilt
from poise.errors import PoiseError
from poise.features.features import Location
from poise.planners.grid_model import GridPlanner, PlanningSettings
from poise.plants.integrators import Motion
from poise.settings import setting


class LearnedModelSettings(PlanningSettings):
    random_episodes: int = setting(2, "act at random in the first episodes", ge=1, le=10**6)
    sweeps: int = setting(150, "sweeps over the table after each later episode", ge=1, le=10**6)
    mirror: bool = mirror_setting()


@part
class LinearMotion(NamedTuple):
    gains: Floats  # (state, input, 1) x change of state

    def advance(self, state: Vector, control: float) -> Vector:
        after, axes = state, len(state)
        for axis in range(axes):
            change = self.gains[axes, axis] * control + self.gains[axes + 1, axis]
            for source in range(axes):
                change += self.gains[source, axis] * state[source]
            after = put(after, axis, state[axis] + change)
        return after


@part
class Recording(NamedTuple):
    """A plant's motion, which sums what the fit needs as it goes."""

    motion: Motion
    moments: Floats  # features x (features, change of state)

    def advance(self, state: Vector, control: float) -> Vector:
        after, features = self.motion.advance(state, control), state + (control, 1.0)  # noqa: RUF005
        for row in range(len(features)):
            for column in range(len(features)):
                self.moments[row, column] += features[row] * features[column]
            for axis in range(len(state)):
                self.moments[row, len(features) + axis] += features[row] * (
                    after[axis] - state[axis]
                )
        return after


class Follower(Agent):
    """Acts greedily, which on an empty table is at random, and leaves learning to the plans."""

    q: Values

    def policy(self, state: Location) -> Vector:
        return self.q.at(state)

    def act(self, values: Vector, state: Location, now: Context) -> int:
        return any_from(values, largest(values), now)

    def update(self, step: Transition, now: Context) -> Change:
        return changed(False)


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


class LearnedModel(Training):
    def __init__(self, settings: LearnedModelSettings, job: Job) -> None:
        if (motion := getattr(innermost(job.env), "motion", None)) is None:
            raise PoiseError("learned-model fits a plant's motion: it needs a balancing task")
        self.settings, self.planner = settings, GridPlanner(job.spec, settings.discount)
        memory, axes = job.spec.memory, len(job.origin)
        memory.integers("planned")  # the steps of experience behind the current table
        recording = Recording(motion, memory.floats("moments", axes + 2, 2 * axes + 2))
        env = rebuilt(job.env, motion=recording)
        super().__init__(job._replace(env=env), Follower(job.spec.table("q")))

    def done(self, rows: Rows = slice(None), goal: Limits | None = None) -> Flags:
        return super().done(rows, goal) & ~self.owes_a_plan(rows)

    def owes_a_plan(self, rows: Rows) -> Flags:
        steps, episodes, age, planned = (
            self.memory.arrays[name][rows] for name in ("steps", "episodes", "age", "planned")
        )
        due = (age == 0) & (episodes >= self.settings.random_episodes) | super().done(rows)
        return np.asarray(due & (planned < steps))

    def imagined(self, row: int) -> Env:
        """The task with the plant taken out, and the fit put in."""
        motion = fit(self.memory.arrays["moments"][row], self.settings.mirror)
        return rebuilt(self.job.env, motion=motion)

    def plan(self, row: int, stop: threading.Event) -> None:
        """Plan on a copy, so that a run that is stopped midway plans the same when resumed."""
        arrays = self.memory.arrays
        q = arrays["q"][row].copy()
        for _ in islice(self.planner.sweeps(self.imagined(row), q), self.settings.sweeps):
            if stop.is_set():
                return
        arrays["q"][row], arrays["planned"][row] = q, arrays["steps"][row]

    def stepper(self, row: int) -> "_PlanningLane":
        return _PlanningLane(self, row, threading.Event())

    def deal(self, rows: Integers, workers: int) -> list[Integers]:
        return list(rows[:, None])

    def worker(self, goal: Limits, workers: int) -> Worker:
        self.kernel(1)
        self.planner.compile(self.imagined(0))

        def work(rows: Integers, stop: threading.Event) -> None:
            lane = _PlanningLane(self, rows[0], stop)
            while not (self.done(rows[0], goal) or stop.is_set()):
                lane.move(1000, MAX_COUNT)

        return work


class _PlanningLane(OneLane):
    training: LearnedModel

    def __init__(self, training: LearnedModel, row: int, stop: threading.Event) -> None:
        super().__init__(training, row)
        self.stop = stop

    def move(self, ticks: int, pause: int) -> None:
        row = int(self.rows[0])
        if not self.training.owes_a_plan(row):
            super().move(ticks, min(pause, self.training.memory.arrays["episodes"][row] + 1))
        if self.training.owes_a_plan(row):
            self.training.plan(row, self.stop)


PLANNER = Method(
    "learned-model",
    "Learned model",
    "fits a model to its own falls, and plans on that",
    LearnedModelSettings,
    LearnedModel,
    Traits(model="learned"),
    Budget,
)
