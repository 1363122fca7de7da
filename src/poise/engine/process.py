"""Filling some seeds' tables within a budget, whether by learning or by planning.

Work goes in short chunks. Between them, everything is back in the per-seed memory. That is why a
run can be stopped, saved and resumed anywhere, and why it does not matter how seeds are dealt.
"""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil
from typing import NamedTuple, Protocol

import numpy as np

from poise.agents.agent import AgentSpec
from poise.compile import Flags, Floats, Integers, Vector
from poise.compile.memory import MAX_COUNT
from poise.engine.block import Block
from poise.engine.budget import Limits
from poise.engine.curves import Curve, Curves, new_curves
from poise.engine.workers import cores, share_out
from poise.envs.env import Env
from poise.errors import PoiseError

Worker = Callable[[Integers, threading.Event], None]
Rows = Integers | slice | int


class Job(NamedTuple):
    env: Env  # with its aids, but no time limit
    spec: AgentSpec
    limits: Limits
    seeds: range
    origin: Vector  # a state, as an example of their type
    states: int  # how many, if they are numbered
    serial: bool  # the seeds share one environment, so they take turns
    input_limit: float = 0.0  # of a plant


class Stepper(Protocol):
    """Trains one seed a little at a time."""

    block: Block  # with the numbers of the latest step

    @property
    def done(self) -> bool: ...

    def advance(self, ticks: int, pause: int = MAX_COUNT) -> None:
        """Take so many steps, or stop once `pause` episodes are over in all."""


def finish(stepper: Stepper, episodes: int) -> None:
    """Go on until so many episodes are over in all, or the budget is."""
    while not stepper.done and stepper.block.episodes[0] < episodes:
        stepper.advance(10_000, episodes)


class Process(ABC):
    compiled = True

    def __init__(self, job: Job) -> None:
        self.job, self.memory, self.limits = job, job.spec.memory, job.limits
        for counter in ("steps", "episodes", "age", "quiet"):
            self.memory.integers(counter)
        self.curves, self.seconds = new_curves(self.memory), 0.0

    @abstractmethod
    def deal(self, rows: Integers, workers: int) -> list[Integers]:
        """The seeds in groups, each for one thread."""

    @abstractmethod
    def worker(self, goal: Limits, workers: int) -> Worker:
        """Compile, and return a function that takes a group of seeds to the goal."""

    @property
    def threaded(self) -> bool:
        """Plain Python stays on the caller's thread, for a debugger."""
        return self.compiled

    def leave_uncompiled(self) -> None:
        raise PoiseError("only a learner can run uncompiled, and this is a planner")

    def stepper(self, row: int) -> Stepper:
        raise PoiseError("a planner has no episodes or steps to show")

    def done(self, rows: Rows = slice(None), goal: Limits | None = None) -> Flags:
        limits, arrays = goal or self.limits, self.memory.arrays
        settled = (arrays["quiet"][rows] >= limits.patience) & (arrays["age"][rows] == 0)
        spent = (arrays["steps"][rows] >= limits.steps) | (
            arrays["episodes"][rows] >= limits.episodes
        )
        return np.asarray(settled | spent)

    def spent(self) -> Floats:
        """The share of each seed's budget."""
        arrays, limits = self.memory.arrays, self.limits
        spent = arrays["steps"] / limits.steps + arrays["episodes"] / limits.episodes
        return np.where(self.done(), 1.0, spent)

    def curve(self, row: int) -> Curve:
        arrays = self.memory.arrays
        return Curves(arrays["curves"][row]).curve(int(arrays["episodes"][row]))

    def run(self, jobs: int | None, on_poll: Callable[[], None], until: float = 1.0) -> None:
        """Go on until this share of the budget is spent. Pauses do not change the result."""
        steps, episodes = (ceil(until * most) for most in (self.limits.steps, self.limits.episodes))
        self.reach(self.limits._replace(steps=steps, episodes=episodes), jobs, on_poll)

    def reach(
        self, goal: Limits, jobs: int | None = None, on_poll: Callable[[], None] = lambda: None
    ) -> None:
        if len(rows := np.flatnonzero(~self.done(goal=goal))):
            jobs = jobs if self.threaded else 1
            groups, work = self.deal(rows, cores(jobs)), self.worker(goal, cores(jobs))
            with self.timed():
                share_out(work, groups, 1 if self.job.serial else jobs, on_poll)

    def run_here(self, stop: threading.Event) -> None:
        """Spend the whole budget on this thread, for a caller that has its own pool."""
        work = self.worker(self.limits, 1)
        for rows in self.deal(np.arange(self.memory.seeds), 1):
            work(rows, stop)

    @contextmanager
    def timed(self) -> Iterator[None]:
        began = time.perf_counter()
        try:
            yield
        finally:
            self.seconds += time.perf_counter() - began
