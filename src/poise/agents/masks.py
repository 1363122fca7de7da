"""Legal actions that come with each step. Those of a finite task are -inf in its table instead."""

from math import inf
from typing import NamedTuple

from poise.compile import Floats, Vector, largest, part
from poise.compile.numbers import unsigned
from poise.envs.env import Env


@part
class Unmasked(NamedTuple):
    def on(self) -> bool:
        return False

    def note(self, entry: int, env: Env, state: Vector) -> None:
        pass

    def applied(self, value: float, entry: int, action: int) -> float:
        return value


@part
class Masks(NamedTuple):
    """The mask that each entry was last seen with, which is also what planning goes by."""

    legal: Floats  # entries x actions, in a row
    stride: int  # or 0, for one mask wherever the agent is

    def on(self) -> bool:
        return True

    def note(self, entry: int, env: Env, state: Vector) -> None:
        mask = env.action_mask(state)
        # An ending has no legal action, and says nothing of its entry.
        for action in range(self.stride if largest(mask) else 0):  # type: ignore[arg-type]
            self.legal[unsigned(entry * self.stride + action)] = mask[action]  # type: ignore[index]

    def applied(self, value: float, entry: int, action: int) -> float:
        return value if self.legal[unsigned(entry * self.stride + action)] else -inf


Masking = Masks | Unmasked
