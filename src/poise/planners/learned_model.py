"""Fit dynamics to your own experience, plan on the fit, and try again.

The learner knows the task's limits and rewards, and nothing of the plant.
"""

import threading
from itertools import islice
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from poise.agents.agent import Agent, Change, Traits, Transition, changed
from poise.agents.exploration import any_from
from poise.agents.pseudocode import Lines, choice, episodes, sweep, table, within
from poise.agents.settings import mirror_setting
from poise.agents.values import Values
from poise.compile import Context, Flags, Integers, Vector, largest
from poise.compile.memory import MAX_COUNT
from poise.engine.budget import Budget, Limits
from poise.engine.method import Method
from poise.engine.process import Job, Rows, Worker
from poise.engine.training import OneLane, Training
from poise.envs.env import Env, innermost, rebuilt
from poise.errors import PoiseError
from poise.features.features import Location
from poise.language import tr
from poise.planners.dynamics import Basis, Recording, factor_count, fit
from poise.planners.grid_model import GridPlanner, PlanningSettings
from poise.plants.swingup import Wrapping
from poise.settings import Given, setting


class LearnedModelSettings(PlanningSettings):
    random_episodes: int = setting(2, "act at random in the first episodes", ge=1, le=10**6)
    sweeps: int = setting(150, "sweeps over the table after each later episode", ge=1, le=10**6)
    replan_every: int | None = setting(None, "and after so many steps", ge=1, le=10**9)
    mirror: bool = mirror_setting()
    model_features: Literal["linear", "nonlinear"] = setting(
        "linear", "linear, or nonlinear for a pole that goes all the way round"
    )
    reading_noise: tuple[Annotated[float, Field(ge=0, le=1e6)], ...] | None = setting(
        None, "the deviation of each axis in the samples that it fits", "SI, radians"
    )


class Follower(Agent):
    """Acts greedily, which on an empty table is at random, and leaves learning to the plans."""

    q: Values

    def policy(self, state: Location) -> Vector:
        return self.q.at(state)

    def act(self, values: Vector, state: Location, now: Context) -> int:
        return any_from(values, largest(values), now)

    def update(self, step: Transition, now: Context) -> Change:
        return changed(False)


class LearnedModel(Training):
    def __init__(self, settings: LearnedModelSettings, job: Job) -> None:
        if (motion := getattr(innermost(job.env), "motion", None)) is None:
            raise PoiseError("learned-model fits a plant's motion: it needs a balancing task")
        self.settings, self.planner = settings, GridPlanner(job.spec, settings.discount)
        memory, axes = job.spec.memory, len(job.origin)
        memory.integers("planned")  # the steps of experience behind the current table
        nonlinear = settings.model_features == "nonlinear"
        if nonlinear and not isinstance(motion, Wrapping):
            raise PoiseError("model_features=nonlinear is for a pole that goes all the way round")
        if len(noise := settings.reading_noise or (0.0,) * axes) != axes:
            raise PoiseError(f"reading_noise needs {axes} numbers, one for each axis")
        self.basis = Basis.of(axes, nonlinear)
        count = len(self.basis.orders)
        recording = Recording(
            motion,
            self.basis.terms(memory.scratch(count), memory.scratch(factor_count(axes))),
            memory.floats("moments", count, count + axes),
            memory.floats("squares", axes) if nonlinear else memory.scratch(axes),
            noise,
            memory.constants(np.array(job.seeds) % 2**32),
            memory.integers("readings") if any(noise) else memory.scratch().view(np.int64),
        )
        env = rebuilt(job.env, motion=recording)
        super().__init__(job._replace(env=env), Follower(job.spec.table("q")))

    def done(self, rows: Rows = slice(None), goal: Limits | None = None) -> Flags:
        return super().done(rows, goal) & ~self.owes_a_plan(rows)

    def owes_a_plan(self, rows: Rows) -> Flags:
        steps, episodes, age, planned = (
            self.memory.arrays[name][rows] for name in ("steps", "episodes", "age", "planned")
        )
        due = (age == 0) & (episodes >= self.settings.random_episodes) | super().done(rows)
        return np.asarray(due & (planned < steps) | (self.until_a_plan(rows) <= 0))

    def until_a_plan(self, rows: Rows) -> Integers:
        since = self.memory.arrays["steps"][rows] - self.memory.arrays["planned"][rows]
        return np.asarray((self.settings.replan_every or MAX_COUNT) - since)

    def imagined(self, row: int) -> Env:
        """The task with the plant taken out, and the fit put in."""
        arrays = self.memory.arrays
        squares = arrays["squares"][row] if "squares" in arrays else np.empty(0)
        motion = fit(arrays["moments"][row], squares, self.basis, self.settings.mirror)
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
            ticks = min(ticks, int(self.training.until_a_plan(row)))
            super().move(ticks, min(pause, self.training.memory.arrays["episodes"][row] + 1))
        if self.training.owes_a_plan(row):
            self.training.plan(row, self.stop)


def pseudocode(settings: Given) -> Lines:
    plan = within(
        tr("From episode $n_0$ on:"),
        tr("Fit the change of state to $s$ and $a$, on all the steps so far"),
        *within(tr("Repeat $n_p$ times:"), *sweep()),
    )
    midway = [tr("Every $n_r$ steps, fit and plan as below")] * ("replan_every" in settings)
    update = [tr("Keep the step $s, a, s'$"), *midway]
    return [table(settings), *episodes(choice(settings), update, plan)]


PLANNER = Method(
    "learned-model",
    "Learned model",
    "fits a model to its own falls, and plans on that",
    LearnedModelSettings,
    LearnedModel,
    Traits(model="learned"),
    Budget,
)
