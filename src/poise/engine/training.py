"""Learning from experience: deals seeds into blocks, and runs the loop on them."""

import threading
import time
from collections.abc import Callable
from functools import lru_cache
from math import ceil

import numpy as np

from poise.agents.agent import Agent, NoForesight
from poise.compile import Integers, switch
from poise.compile.callback import reraise
from poise.compile.memory import MAX_COUNT, OneSeed, of_seed
from poise.compile.random import EPOCH, split
from poise.compile.vectors import FEW
from poise.engine.block import Block, new_block, unpacked
from poise.engine.budget import Limits
from poise.engine.loop import Loop, advance
from poise.engine.process import Job, Process, Stepper, Worker
from poise.envs.wrappers import TimeLimit
from poise.errors import PoiseError
from poise.features.features import States
from poise.settings import Json
from poise.signals import uninterrupted

CAPACITIES = 1, 16, 32  # lanes. Eight would be unrolled, and then not vectorised.
BLOCK_BYTES = 2**26  # past this, a block's seeds crowd each other out of the caches
SMALL = 4096  # slots
CHUNK = 0.03  # seconds
BRIEF = 20_000  # steps
STEP = 100  # a step's work, in passes of an inner loop
# The fields of a block that a seed carries from chunk to chunk, and their arrays in a run file.
CARRIED = {
    "episodes": "episodes",
    "age": "age",
    "unchanged": "quiet",
    "episode_return": "gain",
    "state": "state",
}
Advance = Callable[[Loop, Block, int, int], None]


class Training(Process):
    def __init__(self, job: Job, agent: Agent, plans: bool = False) -> None:
        """An agent that `plans` may do any amount of work in one step."""
        super().__init__(job)
        memory, limits, spec, self.agent = self.memory, job.limits, job.spec, agent
        memory.floats("gain")
        if numbered := bool(job.states):
            memory.integers("state", 1, below=job.states)
        else:
            memory.floats("state", len(job.origin))
        env, patient = TimeLimit(job.env, limits.episode_steps), switch(limits.patience < MAX_COUNT)
        if (foresees := agent.foresees()) and "next_action" not in memory.arrays:
            memory.integers("next_action", below=spec.actions)
        seer = agent if foresees else NoForesight()
        small = numbered and (job.serial or spec.entries * spec.actions <= SMALL)
        rest = spec.vectors, spec.masks, self.curves, patient, switch(numbered), switch(small)
        self.loop = memory.spread(Loop(env, spec.features, agent, seer, switch(foresees), *rest))
        # Such steps are quick in plain Python too, and give the same bits there.
        tabular = isinstance(spec.features, States) and spec.entries * spec.actions <= SMALL
        self.light = tabular and not plans
        self.carried = CARRIED | ({"next_action": "next_action"} if foresees else {})

    def leave_uncompiled(self) -> None:
        self.compiled = False

    def deal(self, rows: Integers, workers: int) -> list[Integers]:
        rounds = ceil(len(rows) / self.width(workers) / workers)
        return np.array_split(rows, min(len(rows), workers * rounds))

    def width(self, workers: int) -> int:
        """The most seeds in a block. A few go faster one by one, in a block with no loops."""
        fitting = BLOCK_BYTES * self.memory.seeds // self.memory.size
        width = min(ceil(self.memory.seeds / workers), fitting, CAPACITIES[-1])
        alone = self.job.serial or not self.compiled or self.brief or self.job.spec.actions > FEW
        return 1 if alone or width < 3 or fitting < 8 else width

    def worker(self, goal: Limits, workers: int) -> Worker:
        capacity = min(lanes for lanes in CAPACITIES if lanes >= self.width(workers))
        kernel = self.kernel(capacity)

        def work(rows: Integers, stop: threading.Event) -> None:
            block, ticks = self.block(capacity), 64
            while len(rows := rows[~self.done(rows, goal)]) and not stop.is_set():
                began = time.perf_counter()
                if self.chunk(kernel, block, rows, ticks, goal) == ticks:
                    ticks = ceil(ticks * CHUNK / max(time.perf_counter() - began, CHUNK / 8))

        return work

    def stepper(self, row: int) -> Stepper:
        return OneLane(self, row)

    def block(self, capacity: int) -> Block:
        spec, limits = self.job.spec, self.limits
        actions = spec.actions if spec.actions <= FEW else 1  # more are kept apart
        block = new_block(capacity, np.array(self.job.origin), spec.corners, actions)
        block.step_share, block.episode_share = 1 / limits.steps, 1 / limits.episodes
        block.patience = limits.patience
        return block

    @property
    def expected_steps(self) -> int:
        """Over all seeds. A run that stops once it has settled takes a few times its patience."""
        limits = self.limits
        most = min(limits.steps, limits.episodes * limits.episode_steps, 3 * limits.patience)
        return most * self.memory.seeds

    @property
    def brief(self) -> bool:
        """Whether plain Python may finish before the compiler would."""
        return self.light and self.expected_steps <= BRIEF

    @property
    def threaded(self) -> bool:
        return super().threaded and not self.brief

    def kernel(self, capacity: int) -> Advance:
        if not self.compiled:
            return self._in_python
        arguments = self.loop, self.block(capacity), 0, 0
        if self.brief and not advance.repays(self.expected_steps * STEP, *arguments):
            return self._while_brief
        return advance.compiled_for(*arguments)

    def chunk(self, kernel: Advance, block: Block, rows: Integers, ticks: int, goal: Limits) -> int:
        """Load the seeds into lanes, step them, store them back, and return the steps taken."""
        arrays, width = self.memory.arrays, len(rows)
        steps = arrays["steps"][rows]
        epochs, clocks = np.divmod(steps, EPOCH)
        keys = self._keys(rows, epochs)
        block.width, block.row[width:] = width, self.memory.seeds
        block.row[:width], block.clock[:width] = rows, clocks
        block.key[:width], block.salt[:width] = keys & 0xFFFFFFFF, keys >> 32
        block.spent_steps[:width] = epochs * EPOCH * block.step_share
        for field, name in self.carried.items():
            getattr(block, field)[..., :width] = arrays[name][rows].T
        block.spent[:] = block.spent_steps + block.episodes * block.episode_share

        ticks = min(ticks, goal.steps - int(steps.max()), EPOCH - int(clocks.max()))
        try:
            kernel(self.loop, block, ticks, goal.episodes)
        except IndexError:
            if not self.compiled:
                raise
            raise PoiseError(
                "an index is out of range in your own code: run it uncompiled to see where"
            ) from None
        reraise()
        for field, name in self.carried.items():
            arrays[name][rows] = getattr(block, field)[..., :width].T
        taken = int(block.clock[0] - clocks[0])
        arrays["steps"][rows] += taken
        return taken

    def _while_brief(self, loop: Loop, block: Block, ticks: int, episodes: int) -> None:
        """In plain Python, unless the run turns out to be long."""
        arguments = loop, block, ticks, episodes
        if advance.repays(0, *arguments):
            began, compiled = time.perf_counter(), advance.compiled_for(*arguments)
            self.seconds -= time.perf_counter() - began  # that was no learning
            return compiled(*arguments)
        with advance.plainly(*arguments):
            return self._in_python(*arguments)

    @staticmethod
    def _in_python(loop: Loop, block: Block, ticks: int, episodes: int) -> None:
        """It would take long to pick the one seed's parts out at every step."""
        spread, row = ("env", "agent", "foresight", "vectors", "masks", "curves"), int(block.row[0])
        own: Json = {name: OneSeed(of_seed(getattr(loop, name), row)) for name in spread}
        advance.function(loop._replace(**own), unpacked(block), ticks, episodes)

    def _keys(self, rows: Integers, epochs: Integers) -> Integers:
        pairs = zip(rows.tolist(), epochs.tolist(), strict=True)
        return np.array([_key(self.job.seeds[row], epoch) for row, epoch in pairs], np.uint64)


@lru_cache(maxsize=1024)
def _key(seed: int, epoch: int) -> int:
    return split(split(0, seed), epoch)


class OneLane:
    """The `Stepper` of a learner."""

    def __init__(self, training: Training, row: int) -> None:
        self.training, self.rows = training, np.array([row])
        self.block, self._kernel = training.block(1), training.kernel(1)
        self.block.episodes[0] = training.memory.arrays["episodes"][row]

    @property
    def done(self) -> bool:
        return bool(self.training.done(self.rows)[0])

    def advance(self, ticks: int, pause: int = MAX_COUNT) -> None:
        with self.training.timed():
            self.move(ticks, pause)

    def move(self, ticks: int, pause: int) -> None:
        limits = self.training.limits
        goal = limits._replace(episodes=min(int(pause), limits.episodes))
        with uninterrupted():
            self.training.chunk(self._kernel, self.block, self.rows, ticks, goal)
