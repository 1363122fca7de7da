"""An environment's observations and actions, as plain data that a run file can hold."""

from dataclasses import dataclass
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from poise.errors import PoiseError

if TYPE_CHECKING:
    import gymnasium

GymEnv: TypeAlias = "gymnasium.Env[Any, Any]"  # its observations and actions are the user's own
MOST_AXES = 8
MOST_ACTIONS = 256
UNBOUNDED = 1e30  # some environments write the largest float for infinity


@dataclass(frozen=True)
class Spaces:
    actions: list[int]
    low: list[Any]  # a Box's bounds, None where it has none; or each discrete part's first value
    high: list[Any]
    discrete: bool

    @classmethod
    def of(cls, env: Any) -> "Spaces":
        from gymnasium import spaces

        for name in ("action_space", "observation_space"):
            if not hasattr(env, name):
                raise PoiseError(f"the environment has no {name}")
        action, observed = env.action_space, env.observation_space
        if not isinstance(action, spaces.Discrete) or action.n > MOST_ACTIONS:
            raise PoiseError(f"a table needs up to {MOST_ACTIONS} Discrete actions, not {action}")
        actions = list(range(action.start, action.start + action.n))
        if isinstance(observed, spaces.Box):
            if observed.low.size > MOST_AXES:
                raise PoiseError(
                    f"a table takes up to {MOST_AXES} axes, and this Box has {observed.low.size}"
                )
            return cls(actions, _bounds(observed.low), _bounds(observed.high), discrete=False)
        low, high = map(list, zip(*_parts(observed), strict=True))
        return cls(actions, low, high, discrete=True)

    @property
    def states(self) -> int:
        return prod(b - a + 1 for a, b in zip(self.low, self.high, strict=True)) * self.discrete

    def number(self, observation: Any) -> int:
        """A discrete observation's state number."""
        parts, number = _flat(observation), 0
        for value, low, high in zip(parts, self.low, self.high, strict=False):
            fits = isinstance(value, int | float) and low <= value <= high and not value % 1
            if not fits or len(parts) != len(self.low):
                raise PoiseError(f"the observation {observation!r} is outside its space")
            number = number * (high - low + 1) + int(value) - low
        return number


def _bounds(side: Any) -> list[float | None]:
    return [None if abs(bound) > UNBOUNDED else float(bound) for bound in _flat(side)]


def _parts(space: Any) -> list[tuple[int, int]]:
    from gymnasium import spaces

    if isinstance(space, spaces.Discrete):
        return [(int(space.start), int(space.start + space.n - 1))]
    if isinstance(space, spaces.MultiDiscrete):
        return list(zip(_flat(space.start), _flat(space.start + space.nvec - 1), strict=True))
    if isinstance(space, spaces.Tuple) and len(space):
        return [part for member in space for part in _parts(member)]
    raise PoiseError(
        f"a table takes a Box, or Discrete, MultiDiscrete and Tuples of them, not {space}"
    )


def _flat(observation: Any) -> list[Any]:
    if type(observation) is int:
        return [observation]
    if isinstance(observation, tuple | list):
        return [value for member in observation for value in _flat(member)]
    return list(np.ravel(observation).tolist())
