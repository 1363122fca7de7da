"""Any Gymnasium environment. The usual compiled loop calls back into Python for each step."""

from collections.abc import Mapping
from dataclasses import asdict
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from poise.compile import Floats, Integers, Memory, Vector, part, put
from poise.compile.callback import callback
from poise.domains.gym.sharing import Shared, reset, step
from poise.domains.gym.spaces import Spaces
from poise.domains.task import Task
from poise.envs.env import Moment, Outcome
from poise.errors import PoiseError
from poise.recipes.continuous import continuous_recipe
from poise.recipes.finite import FACTS, TableFacts, recipe

RESET = -1
STEPS = 300_000


@part
class Remote(NamedTuple):
    """An episode's seed and actions are kept, so that it can be replayed to where it stopped."""

    call: Any  # (row, action or RESET), which fills the two arrays
    observation: Floats
    news: Floats  # reward, terminated, truncated
    blank: Vector
    seeds: Integers
    taken: Integers
    history: Integers

    def start(self, now: Moment) -> Vector:
        self.seeds[now.row], self.taken[now.row] = now.luck >> 8, 0
        self.call(now.row, RESET)
        return self.observed()

    def step(self, state: Vector, action: int, now: Moment) -> Outcome:
        self.call(now.row, action)
        taken = min(self.taken[now.row], self.history.shape[1] - 1)
        self.history[now.row, taken], self.taken[now.row] = action, taken + 1
        cut = self.news[2] > 0 or taken + 1 == self.history.shape[1]
        return Outcome(self.observed(), self.news[0], self.news[0], self.news[1] > 0, cut)

    def observed(self) -> Vector:
        state = self.blank
        for axis in range(len(state)):
            state = put(state, axis, self.observation[axis])
        return state


class Stepped(Task):
    serial = True

    def __init__(self, spaces: Spaces, limit: int, name: str, env: Any, made: bool = False) -> None:
        """`made` says that the environment is just what Gymnasium makes from the name."""
        super().__init__()
        self.spaces, self.limit, self.name, self.env, self.made = spaces, limit, name, env, made
        self.states = spaces.states if spaces.discrete else 0
        if not spaces.discrete:
            self.axes = tuple(f"observation[{axis}]" for axis in range(len(spaces.low)))
        self.missing = env is None
        self.own_part = "" if made and env is not None else "environment"
        self.shared = Shared(env, spaces.actions)

    def source(self) -> dict[str, Any]:
        facts = {"spaces": asdict(self.spaces), "limit": self.limit, "made": self.made}
        return {"kind": "environment", "name": self.name, **facts}

    def own_limit(self) -> int:
        return self.limit

    def preset(self, name: str, algo: str, given: Mapping[str, Any]) -> dict[str, Any]:
        if self.states:
            aids = recipe(algo, 0, TableFacts()) if name == "default" else {}
            return {name: aids[name] for name in aids if name not in FACTS} | {
                "steps": min(max(STEPS, 100 * self.states * len(self.spaces.actions)), 10**8)
            }
        spans = list(zip(self.spaces.low, self.spaces.high, strict=True))
        return continuous_recipe(name, algo, spans) | {"steps": STEPS}

    def own_success(self, state: Vector, ended: bool) -> bool | None:
        from poise.domains.gym.success import succeeded

        env, _, info = self.shared.latest
        return succeeded(env, info)

    def observation(self, state: Vector) -> Any:
        return self.shared.latest[1]

    def take_up(self, memory: Memory) -> None:
        self.shared.playing = None  # the user may have played in it since
        for row in range(memory.seeds):
            if not self.shared.can_go_on(memory, row):
                memory.arrays["age"][row] = 0

    def need_ranges(self) -> None:
        spans = zip(self.axes, self.spaces.low, self.spaces.high, strict=False)
        if open_axes := [name for name, *span in spans if None in span]:
            lack = f"{' and '.join(open_axes)} {'has' if len(open_axes) == 1 else 'have'} no bounds"
            each = f"a half-width or [low, high] for each of the {len(self.axes)} axes"
            raise PoiseError(f"{lack}: set ranges, with {each}")

    def actions(self, aid_settings: Any) -> tuple[int, ...]:
        return tuple(self.spaces.actions)

    def state(self, observation: Any) -> Vector:
        if self.states:
            return (self.spaces.number(observation),)
        return super().state(np.ravel(observation))

    def dynamics(self, memory: Memory, aid_settings: Any) -> Remote:
        spaces, shared, actions = self.spaces, self.shared, self.spaces.actions
        observation, news = np.zeros(len(self.origin), type(self.origin[0])), np.zeros(3)
        seeds = memory.integers("episode_seed")
        taken = memory.integers("episode_taken", below=self.max_steps + 1)
        history = memory.integers("episode_actions", self.max_steps, below=len(actions))
        owner, env = object(), None

        def call(row: int, action: int) -> None:
            nonlocal env
            if shared.playing != (owner, row):
                shared.playing, env = (owner, row), shared.of(memory, row)
                if action != RESET and shared.manner != "copied":
                    reset(env, int(seeds[row]))
                    for earlier in history[row, : taken[row]].tolist():
                        step(env, actions[earlier])
            if action == RESET:
                seen, info = reset(env, int(seeds[row]))
            else:
                seen, reward, news[1], news[2], info = step(env, actions[action])
                news[0] = reward
                if not isfinite(news[0]):
                    raise PoiseError(f"{self.name} paid a reward of {reward}")
            shared.latest = env, seen, info
            if spaces.discrete:
                observation[0] = spaces.number(seen)
            else:
                values = np.ravel(seen).tolist()
                if len(values) != len(observation) or not isfinite(sum(values)):
                    raise PoiseError(
                        f"{self.name} gave the observation {values}, outside its space"
                    )
                observation[:] = values

        return Remote(callback(call), observation, news, self.origin, seeds, taken, history)
