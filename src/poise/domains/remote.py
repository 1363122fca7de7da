"""Tasks that live in Python. The usual compiled loop calls back for each step."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from poise.compile import Array, Context, Floats, Integers, Memory, Vector, put
from poise.compile.callback import callback
from poise.compile.tuples import as_vector
from poise.domains.task import Task
from poise.envs.env import Env, Step

RESET = -1
MASK = "episode_mask"


class Remote(Env):
    """An episode's seed and actions are kept, so that it can be replayed to where it stopped."""

    call: Callable[[int, int], None]  # (row, action or RESET), which fills the two arrays
    observation: Floats
    news: Floats  # reward, terminated, truncated
    blank: Vector
    row: Integers
    seed: Integers
    taken: Integers
    history: Integers
    mask: Floats

    def reset(self, now: Context) -> Vector:
        self.seed[0], self.taken[0] = int(now.bits) << 24 ^ now.draw(1), 0
        self.call(self.row[0], RESET)
        return self.observed()

    def step(self, state: Vector, action: int, now: Context) -> Step:
        self.call(self.row[0], action)
        taken = min(self.taken[0], len(self.history) - 1)
        self.history[taken], self.taken[0] = action, taken + 1
        truncated = self.news[2] > 0 or taken + 1 == len(self.history)
        return Step(self.observed(), self.news[0], self.news[0], self.news[1] > 0, truncated)

    def action_mask(self, state: Vector) -> Vector:
        return as_vector(self.mask)

    def observed(self) -> Vector:
        state = self.blank
        for axis in range(len(state)):
            state = put(state, axis, self.observation[axis])
        return state


class Line(NamedTuple):
    """Python's end of a `Remote`."""

    observation: Array
    news: Floats
    memory: Memory

    @classmethod
    def to(cls, task: Task, memory: Memory) -> "Line":
        return cls(np.zeros(len(task.origin), type(task.origin[0])), np.zeros(3), memory)

    def remote(self, task: Task, call: Callable[[int, int], None]) -> Remote:
        memory, actions = self.memory, len(task.actions)
        kept = (
            memory.rows(),
            memory.integers("episode_seed"),
            memory.integers("episode_taken", below=task.max_steps + 1),
            memory.integers("episode_actions", task.max_steps, below=actions),
            memory.floats(MASK, actions) if task.facts.masked else np.ones(actions),
        )
        return Remote(callback(call), self.observation, self.news, task.origin, *kept)

    def seed(self, row: int) -> int:
        """Of the episode that is under way."""
        return int(self.memory.arrays["episode_seed"][row])

    def history(self, row: int) -> list[int]:
        arrays = self.memory.arrays
        return list(arrays["episode_actions"][row, : arrays["episode_taken"][row]].tolist())

    def set_mask(self, row: int, mask: Array | int) -> None:
        self.memory.arrays[MASK][row] = mask
