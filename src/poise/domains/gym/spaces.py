"""An environment's observations and actions, as plain data that a run file can hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from poise.errors import PoiseError

if TYPE_CHECKING:
    import gymnasium

GymEnv: TypeAlias = "gymnasium.Env[Any, Any]"  # its observations and actions are the user's own
Axis = tuple[Any, Any, bool]  # its bounds, None where it has none; and whether it is whole
MOST_AXES = 8
MOST_ACTIONS = 4096
MOST_STATES = 10**7
MOST_BOX_STATES = 10**5  # past this, a Box of whole numbers is better shared among cells
UNBOUNDED = 1e30  # some environments write the largest float for infinity


@dataclass(frozen=True)
class Spaces:
    actions: list[int]  # if they are Discrete
    low: list[Any]  # of each axis of the observations
    high: list[Any]
    discrete: bool  # every observation has a number
    whole: list[bool] = field(default_factory=list)  # which axes are
    array: dict[str, Any] = field(default_factory=dict)  # of any other actions: axes, shape, dtype

    @classmethod
    def of(cls, env: Any) -> "Spaces":
        from gymnasium import spaces

        for name in ("action_space", "observation_space"):
            if not hasattr(env, name):
                raise PoiseError(f"the environment has no {name}")
        action, observed = env.action_space, env.observation_space
        low, high, whole = map(list, zip(*_axes(observed), strict=True))
        counted = all(whole) and None not in low + high
        states = prod(b - a + 1 for a, b in zip(low, high, strict=True)) if counted else np.inf
        wide = isinstance(observed, spaces.Box) and len(low) <= MOST_AXES
        discrete = states <= (MOST_BOX_STATES if wide else MOST_STATES)
        if not discrete and len(low) > MOST_AXES:
            raise PoiseError(
                f"a table takes up to {MOST_AXES} axes, or {MOST_STATES:,} whole-numbered states, "
                f"and these observations have {len(low):,} axes"
            )
        if isinstance(action, spaces.Discrete):
            numbers = range(action.start, action.start + _few(int(action.n)))
            return cls(list(numbers), low, high, discrete, whole)
        arrays = spaces.Box, spaces.MultiDiscrete, spaces.MultiBinary
        if not isinstance(action, arrays) or any(None in axis for axis in _axes(action)):
            raise PoiseError(
                "a table needs actions that are Discrete, MultiDiscrete, MultiBinary or a Box with "
                f"bounds, not {action}"
            )
        form = {"shape": list(action.shape), "dtype": str(action.dtype)}
        return cls([], low, high, discrete, whole, {"axes": [*map(list, _axes(action))], **form})

    def fits(self, other: "Spaces") -> bool:
        """Whether a table for these serves the other, however each numbers its observations."""
        return all(
            getattr(self, k) == getattr(other, k) for k in ("actions", "low", "high", "array")
        )

    @property
    def states(self) -> int:
        if not self.discrete:
            return 0
        return int(prod(b - a + 1 for a, b in zip(self.low, self.high, strict=True)))

    @property
    def usual_levels(self) -> int | None:
        """On each axis of the actions that is continuous, if any is."""
        axes = sum(not whole for *_, whole in self.array.get("axes", ()))
        return None if not axes else 5 if axes == 1 else 3

    def listed(self, levels: int | None) -> tuple[Any, ...]:
        """Each action: a number, or a tuple with one for each axis."""
        if not self.array:
            return tuple(self.actions)
        axes, count = self.array["axes"], levels or self.usual_levels or 1
        _few(prod(high - low + 1 if whole else count for low, high, whole in axes))
        marks = (
            range(low, high + 1) if whole else np.linspace(low, high, count).tolist()
            for low, high, whole in axes
        )
        return tuple(product(*marks))

    def taken(self, action: Any) -> Any:
        """One of those, as the environment takes it."""
        if not self.array:
            return action
        return np.array(action, self.array["dtype"]).reshape(self.array["shape"])

    def number(self, observation: Any) -> int:
        """A discrete observation's state number."""
        parts, number = flat(observation), 0
        for value, low, high in zip(parts, self.low, self.high, strict=False):
            fits = isinstance(value, int | float) and low <= value <= high and not value % 1
            if not fits or len(parts) != len(self.low):
                raise PoiseError(f"the observation {observation!r} is outside its space")
            number = number * (high - low + 1) + int(value) - low
        return number

    def parts(self, number: int) -> tuple[int, ...]:
        """And back."""
        places = np.unravel_index(number, np.subtract(self.high, self.low) + 1)
        return tuple(np.add(places, self.low).tolist())


def _few(actions: int) -> int:
    if actions > MOST_ACTIONS:
        raise PoiseError(f"a table takes up to {MOST_ACTIONS:,} actions, and this has {actions:,}")
    return actions


def _axes(space: Any) -> list[Axis]:
    from gymnasium import spaces

    if isinstance(space, spaces.Discrete):
        return [(int(space.start), int(space.start + space.n - 1), True)]
    if isinstance(space, spaces.MultiDiscrete):
        ends = flat(space.start), flat(space.start + space.nvec - 1)
        return [(low, high, True) for low, high in zip(*ends, strict=True)]
    if isinstance(space, spaces.MultiBinary):
        return [(0, 1, True)] * prod(space.shape)
    if isinstance(space, spaces.Box):
        whole = np.dtype(space.dtype).kind in "iub"
        sides = (space.low, space.bounded_below), (space.high, space.bounded_above)
        lows, highs = (
            [
                (int if whole else float)(bound) if known and abs(bound) < UNBOUNDED else None
                for bound, known in zip(flat(side), flat(bounded), strict=True)
            ]
            for side, bounded in sides
        )
        return [(low, high, whole) for low, high in zip(lows, highs, strict=True)]
    if isinstance(space, spaces.Tuple | spaces.Dict) and len(space):
        return [axis for member in _members(space.spaces) for axis in _axes(member)]
    raise PoiseError(
        "a table takes Discrete, MultiDiscrete, MultiBinary, Box, and Tuples and Dicts of them, "
        f"not {space}"
    )


def _members(group: Any) -> Any:
    return [group[key] for key in sorted(group, key=str)] if isinstance(group, Mapping) else group


def flat(observation: Any) -> list[Any]:
    """Its numbers. A dictionary's come in the order of its keys, sorted."""
    if type(observation) is int:
        return [observation]
    if type(observation) is not np.ndarray and isinstance(observation, tuple | list | Mapping):
        return [value for member in _members(observation) for value in flat(member)]
    return list(np.asarray(observation).ravel().tolist())
