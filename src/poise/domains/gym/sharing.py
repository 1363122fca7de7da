"""One environment object, shared by many seeds so that none can tell.

An environment that follows the seed of `reset` serves them all, because an episode can be played
again to where it stopped. One that keeps something from episode to episode, such as a generator
of its own, is copied for each seed.
"""

import logging
from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property
from typing import Any, Literal
from weakref import WeakKeyDictionary

import numpy as np

from poise.compile import Memory
from poise.errors import PoiseError, at_line

PROBE_STEPS = 100


def reset(env: Any, seed: int | None) -> tuple[Any, Any]:
    try:
        answer = env.reset(seed=seed)
    except TypeError as error:
        if "keyword argument 'seed'" not in str(error):
            raise
        raise PoiseError(f"{_method(env, 'reset')} must take seed=, as in Gymnasium") from None
    if not (isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[1], dict)):
        raise PoiseError(
            f"{_method(env, 'reset')} must return (observation, info), as in Gymnasium"
        )
    return answer


def step(env: Any, action: int) -> tuple[Any, Any, Any, Any, Any]:
    answer = env.step(action)
    if not (isinstance(answer, tuple | list) and len(answer) == 5):
        count = len(answer) if isinstance(answer, tuple | list) else "no tuple of"
        raise PoiseError(
            f"{_method(env, 'step')} returned {count} values, and must return five: "
            "observation, reward, terminated, truncated, info"
        )
    return tuple(answer)


def _method(env: Any, verb: str) -> str:
    method = getattr(env, verb)
    code = getattr(method, "__code__", None)
    where = f" ({at_line(code.co_filename, code.co_firstlineno)})" if code else ""
    return f"{type(env).__name__}.{verb}{where}"


class Shared:
    def __init__(self, env: Any, actions: list[int]) -> None:
        self.env, self.actions = env, actions
        self.playing: object = None  # whose episode the one environment is in
        self.latest: tuple[Any, Any, Any] = env, None, None  # environment, observation and info
        self._copies: WeakKeyDictionary[Memory, dict[int, Any]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[type, tuple[Any, list[int]]]:
        return Shared, (self.env, self.actions)

    def of(self, memory: Memory, row: int) -> Any:
        """The environment that a seed plays in."""
        if self.manner != "copied":
            return self.env
        copies = self._copies.setdefault(memory, {})
        if row not in copies:
            copies[row] = deepcopy(self._original)
        return copies[row]

    def can_go_on(self, memory: Memory, row: int) -> bool:
        """Whether the episode that a seed left can be taken up again."""
        return self.manner == "replayed" or row in self._copies.get(memory, ())

    @cached_property
    def manner(self) -> Literal["replayed", "copied", "neither"]:
        try:
            self._original = deepcopy(self.env)
        except Exception:  # such as one that holds a socket or a window
            self._original = None
        try:
            first = list(self._probe(self.env))
        except (TypeError, ValueError, AssertionError):
            bare = self.env.unwrapped  # a wrapper trips over a wrong answer, and hides the cause
            reset(bare, 0)
            step(bare, bare.action_space.sample())
            raise
        if first == list(self._probe(self.env)):
            return "replayed"
        if self._original is not None and first == list(self._probe(deepcopy(self._original))):
            return "copied"
        logging.getLogger("poise").warning(
            "This environment does not follow the seed that reset gives it, so a run cannot be "
            "repeated. Draw its random numbers from self.np_random."
        )
        return "neither"

    def _probe(self, env: Any) -> Iterator[str]:
        """All that some seeded episodes of random actions show."""
        actions, over = np.random.default_rng(0).choice(self.actions, PROBE_STEPS).tolist(), True
        for number, action in enumerate(actions):
            if over:
                yield repr(reset(env, number)[0])
            seen, reward, ended, cut, _ = step(env, action)
            yield repr((seen, reward, over := ended or cut))
