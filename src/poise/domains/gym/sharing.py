"""One environment object, shared by many seeds so that none can tell.

An environment that follows the seed of `reset` serves them all, because an episode can be played
again to where it stopped. One that keeps something from episode to episode, such as a generator
of its own, is copied for each seed.
"""

import logging
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import cached_property
from typing import Any, Literal
from weakref import WeakKeyDictionary

import numpy as np

from poise.compile import Memory
from poise.domains.gym.spaces import Spaces, flat
from poise.domains.task import checked_mask
from poise.errors import PoiseError, at_line
from poise.recipes.survey import Survey

PROBE_STEPS, SURVEY_STEPS = 100, 3000
MASK = "action_mask"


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


def step(env: Any, action: object) -> tuple[Any, Any, Any, Any, Any]:
    answer = env.step(action)
    if not (isinstance(answer, tuple | list) and len(answer) == 5):
        count = len(answer) if isinstance(answer, tuple | list) else "no tuple of"
        raise PoiseError(
            f"{_method(env, 'step')} returned {count} values, and must return five: "
            "observation, reward, terminated, truncated, info"
        )
    if not isinstance(answer[4], dict):
        raise PoiseError(f"{_method(env, 'step')} must return a dictionary as its info")
    return tuple(answer)


def _method(env: Any, verb: str) -> str:
    method = getattr(env, verb)
    code = getattr(method, "__code__", None)
    where = f" ({at_line(code.co_filename, code.co_firstlineno)})" if code else ""
    return f"{type(env).__name__}.{verb}{where}"


class Shared:
    def __init__(self, env: Any, spaces: Spaces, make: Callable[[], Any] | None = None) -> None:
        """`make` gives another such environment."""
        self.env, self.spaces, self.make = make() if env is None and make else env, spaces, make
        self.playing: object = None  # whose episode the one environment is in
        self.latest: tuple[Any, Any, Any] = env, None, None  # environment, observation and info
        self._copies: WeakKeyDictionary[Memory, dict[int, Any]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Shared, (None if self.make else self.env, self.spaces, self.make)

    def of(self, memory: Memory, row: int) -> Any:
        """The environment that a seed plays in."""
        if self.manner != "copied":
            return self.env
        copies = self._copies.setdefault(memory, {})
        if row not in copies:
            copies[row] = self._another()
        return copies[row]

    def can_go_on(self, memory: Memory, row: int) -> bool:
        """Whether the episode that a seed left can be taken up again."""
        return self.manner == "replayed" or row in self._copies.get(memory, ())

    @cached_property
    def manner(self) -> Literal["replayed", "copied", "neither"]:
        try:
            self._original = None if self.make else deepcopy(self.env)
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
        if (other := self._another()) is not None and first == list(self._probe(other)):
            return "copied"
        logging.getLogger("poise").warning(
            "This environment does not follow the seed that reset gives it, so a run cannot be "
            "repeated. Draw its random numbers from self.np_random."
        )
        return "neither"

    def survey(self, limit: int) -> Survey:
        env = self._another() if self.manner == "copied" else self.env
        episodes, observations, masked, self.playing = [], [], False, None
        for seen, reward, _, info in self._play(env, SURVEY_STEPS, limit):
            if reward is None:
                episodes.append(list[float]())
            else:
                episodes[-1].append(float(reward))
            observations.append(flat(seen))
            masked |= MASK in info
        if self.spaces.discrete:
            return Survey.of(episodes, masked=masked)
        for seen in observations:
            if len(seen) != len(self.spaces.low) or not np.isfinite(seen).all():
                raise PoiseError(f"the observation {seen} is outside its space")
        low, high = (
            end(np.array(observations, float), axis=0).tolist() for end in (np.min, np.max)
        )
        return Survey.of(episodes, masked=masked, low=low, high=high)

    def _another(self) -> Any:
        return self.make() if self.make else deepcopy(self._original)

    def _probe(self, env: Any) -> Iterator[str]:
        return (repr(news[:3]) for news in self._play(env, PROBE_STEPS, PROBE_STEPS))

    def _play(self, env: Any, steps: int, limit: int) -> Iterator[tuple[Any, Any, bool, Any]]:
        """Seeded episodes of random actions. A start has None for its reward."""
        actions, rng, left = self.spaces.listed(None), np.random.default_rng(0), 0
        for number in range(steps):
            if not left:
                (seen, info), left = reset(env, number), limit
                yield seen, None, False, info
            legal = np.flatnonzero(mask_in(info, len(actions)))
            action = actions[legal[int(rng.random() * len(legal))]]
            seen, reward, ended, cut, info = step(env, self.spaces.taken(action))
            yield seen, reward, ended or cut, info
            left = 0 if ended or cut else left - 1


def mask_in(info: Any, actions: int) -> Any:
    """1 for each legal action, in a state where the episode goes on."""
    if MASK not in info:
        return np.ones(actions)
    return checked_mask(info[MASK], actions)
