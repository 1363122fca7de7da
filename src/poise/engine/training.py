"""Drives the loop: deals seeds into blocks, and runs them on all cores in short chunks.

Between chunks, everything is back in the per-seed memory. That is why a run can be stopped,
saved and resumed anywhere, and why it does not matter how its seeds were dealt.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil
from typing import Any

import numpy as np

from poise.compile import Block, Floats, Integers, Memory
from poise.compile.block import VECTOR, new_block
from poise.compile.callback import reraise
from poise.compile.memory import MAX_COUNT
from poise.compile.random import keys
from poise.engine.curves import new_curves
from poise.engine.loop import Limits, advance
from poise.engine.workers import cores, share_out
from poise.envs.env import Dynamics
from poise.features.features import Table
from poise.signals import uninterrupted

LANES = 32
BLOCK_BYTES = 2**26  # past this, a block's seeds crowd each other out of the caches
CHUNK = 0.03  # seconds

Worker = Callable[[Integers, threading.Event], None]


def declare(memory: Memory, axes: int, states: int, corners: int) -> None:
    """The loop's own fields. A state is a few floats, or one number below `states`."""
    for counter in ("steps", "episodes", "age", "quiet"):
        memory.carried(counter, int)
    memory.carried("gain", float)
    if states:
        memory.carried("state", int, 1, below=states)
    else:
        memory.carried("state", float, axes)
    memory.scratch("row key action ended over length", int)
    memory.scratch("luck", np.uint64)
    memory.scratch("reward signal progress", float)
    memory.scratch("entries", int, corners)
    memory.scratch("weights", float, corners)


class Training:
    serial = False  # the seeds share one environment, so they take turns

    def __init__(
        self,
        dynamics: Dynamics,
        table: Table,
        agent: Any,
        settings: Any,
        limits: Limits,
        memory: Memory,
        seeds: range,
    ) -> None:
        self.dynamics, self.table, self.agent, self.settings = dynamics, table, agent, settings
        self.memory, self.limits, self.curves = memory, limits, new_curves(memory)
        self.seconds = 0.0
        self._parts = dynamics, table, agent, limits, self.curves
        self._keys = keys(seeds)
        self._carried = {name: memory.arrays[name] for name in memory.fields.keys() & memory.arrays}

    def done(self, rows: Any = slice(None), goal: Limits | None = None) -> Any:
        counters = (self._carried[name][rows] for name in ("steps", "episodes", "age", "quiet"))
        return (goal or self.limits).reached(*counters)

    def spent(self) -> Floats:
        """The share of each seed's budget."""
        spent = self.limits.spent(self._carried["steps"], self._carried["episodes"])
        return np.where(self.done(), 1.0, spent)

    def run(self, jobs: int | None, on_poll: Callable[[], None], until: float = 1.0) -> None:
        """Learn until this share of the budget is spent. Pauses do not change the result."""
        steps, episodes = (
            ceil(until * limit) for limit in (self.limits.steps, self.limits.episodes)
        )
        goal = self.limits._replace(steps=steps, episodes=episodes)
        rows = np.flatnonzero(~self.done(goal=goal))
        if len(rows):
            groups, work = self.deal(rows, cores(jobs)), self.worker(goal, cores(jobs))
            with self.timed():
                share_out(work, groups, 1 if self.serial else jobs, on_poll)

    def run_here(self, stop: threading.Event) -> None:
        """Spend the whole budget on this thread, for a caller that has its own pool."""
        work = self.worker(self.limits, 1)
        for rows in self.deal(np.arange(self.memory.seeds), 1):
            work(rows, stop)

    def deal(self, rows: Integers, workers: int) -> list[Integers]:
        rounds = ceil(len(rows) / self.width(workers) / workers)
        return np.array_split(rows, min(len(rows), workers * rounds))

    def width(self, workers: int) -> int:
        """The most seeds in a block. A few go faster one by one, in a block with no loops."""
        fitting = BLOCK_BYTES * self.memory.seeds // self.memory.size
        alone = self.serial or self.memory.seeds <= workers or fitting < VECTOR
        return 1 if alone else min(fitting, LANES)

    def worker(self, goal: Limits, workers: int) -> Worker:
        """Compile, and return a function that takes a group of seeds to the goal."""
        capacity = 1 if self.width(workers) == 1 else LANES
        kernel = self.kernel(capacity)

        def work(rows: Integers, stop: threading.Event) -> None:
            block, ticks = new_block(self.memory, capacity), 64
            while len(rows := rows[~self.done(rows, goal)]) and not stop.is_set():
                began = time.perf_counter()
                if self.chunk(kernel, block, rows, ticks, goal) == ticks:
                    ticks = ceil(ticks * CHUNK / max(time.perf_counter() - began, CHUNK / 8))

        return work

    def stepper(self, row: int) -> "Stepper":
        return Stepper(self, row)

    def kernel(self, capacity: int) -> Callable[..., None]:
        block = new_block(self.memory, capacity)
        return advance.compiled_for(*self._parts, block, 0, 0)

    def chunk(
        self, kernel: Callable[..., None], block: Block, rows: Integers, ticks: int, goal: Limits
    ) -> int:
        """Load the seeds into lanes, step them, store them back, and return the steps taken."""
        block["width"] = width = len(rows)
        # Idle lanes may be stepped only where a step touches nothing outside its own lane.
        pure = getattr(self.dynamics, "pure", False)
        block["padded"] = ceil(width / VECTOR) * VECTOR if pure else width
        block["row"][:width], block["key"][:width] = rows, self._keys[rows]
        for name, array in self._carried.items():
            block[name][..., :width] = array[rows].T
        before = int(block["steps"][0])
        ticks = min(ticks, goal.steps - int(block["steps"][:width].max()))
        kernel(*self._parts, block, ticks, goal.episodes)
        reraise()
        for name, array in self._carried.items():
            array[rows] = block[name][..., :width].T
        return int(block["steps"][0]) - before

    @contextmanager
    def timed(self) -> Iterator[None]:
        began = time.perf_counter()
        try:
            yield
        finally:
            self.seconds += time.perf_counter() - began


class Stepper:
    """Trains one seed a little at a time. Its block shows the numbers of the latest step."""

    def __init__(self, training: Training, row: int) -> None:
        self.training, self.rows = training, np.array([row])
        self.block, self._kernel = new_block(training.memory, 1), training.kernel(1)

    @property
    def done(self) -> bool:
        return bool(self.training.done(self.rows)[0])

    def step(self) -> None:
        with self.training.timed():
            self.advance(1, MAX_COUNT)

    def finish(self, episodes: int) -> None:
        """Go on until so many episodes are over in all, or the budget is."""
        finished = self.training.memory.arrays["episodes"]
        with self.training.timed():
            while not self.done and finished[self.rows[0]] < episodes:
                self.advance(10_000, episodes)

    def advance(self, ticks: int, pause: int) -> None:
        goal = self.training.limits._replace(episodes=int(pause))
        with uninterrupted():
            self.training.chunk(self._kernel, self.block, self.rows, ticks, goal)
