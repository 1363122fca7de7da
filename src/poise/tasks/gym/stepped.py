"""Any Gymnasium environment. The usual compiled loop calls back into Python for each step."""

from dataclasses import asdict
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from poise.compiled import Floats, Integers, Memory, Vector, part, put
from poise.compiled.callback import callback
from poise.errors import PoiseError
from poise.tasks.dynamics import Moment, Outcome
from poise.tasks.finite.recipe import recipe
from poise.tasks.gym.recipe import continuous_recipe
from poise.tasks.gym.spaces import Spaces
from poise.tasks.task import Task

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
    ending_is_success = None

    def __init__(self, spaces: Spaces, limit: int, name: str, env: Any, made: bool = False) -> None:
        """`made` says that the environment is just what Gymnasium makes from the name."""
        super().__init__()
        self.spaces, self.limit, self.name, self.env, self.made = spaces, limit, name, env, made
        self.states = spaces.states if spaces.discrete else 0
        if not spaces.discrete:
            self.axes = tuple(f"observation[{axis}]" for axis in range(len(spaces.low)))
        self.missing = env is None
        self.own_part = "" if made and env is not None else "environment"
        self._playing: list[Any] = [None]  # whose episode the environment is in; copies share this

    def source(self) -> dict[str, Any]:
        facts = {"spaces": asdict(self.spaces), "limit": self.limit, "made": self.made}
        return {"kind": "environment", "name": self.name, **facts}

    def own_limit(self) -> int:
        return self.limit

    def preset(self, name: str, algo: str) -> dict[str, Any]:
        if self.states:
            aids = recipe(algo, 0, 0.0, certain=False) if name == "default" else {}
            return aids | {
                "steps": min(max(STEPS, 100 * self.states * len(self.spaces.actions)), 10**8)
            }
        spans = list(zip(self.spaces.low, self.spaces.high, strict=True))
        return continuous_recipe(name, algo, spans) | {"steps": STEPS}

    def succeeded(self, state: Vector, gain: float, length: int, ended: bool, last: float) -> bool:
        """Where steps pay, the aim is to last. Else it is an ending that pays, or stops a cost."""
        usual = (gain - last) / (length - 1) if length > 1 else 0.0
        return (last > usual or last == usual < 0) if ended else usual > 0

    def need_ranges(self) -> None:
        spans = zip(self.axes, self.spaces.low, self.spaces.high, strict=False)
        if open_axes := [name for name, *span in spans if None in span]:
            lack = f"{' and '.join(open_axes)} {'has' if len(open_axes) == 1 else 'have'} no bounds"
            each = f"a half-width or [low, high] for each of the {len(self.axes)} axes"
            raise PoiseError(f"{lack}: set ranges, with {each}")

    def actions(self, coaching: Any) -> tuple[int, ...]:
        return tuple(self.spaces.actions)

    def state(self, observation: Any) -> Vector:
        if self.states:
            return (self.spaces.number(observation),)
        return super().state(np.ravel(observation))

    def dynamics(self, memory: Memory, coaching: Any) -> Remote:
        env, spaces, playing, actions = self.env, self.spaces, self._playing, self.spaces.actions
        observation, news = np.zeros(len(self.origin), type(self.origin[0])), np.zeros(3)
        seeds = memory.integers("episode_seed")
        taken = memory.integers("episode_taken", below=self.max_steps + 1)
        history = memory.integers("episode_actions", self.max_steps, below=len(actions))
        owner = object()

        def call(row: int, action: int) -> None:
            if action == RESET or playing[0] != (owner, row):
                playing[0] = owner, row
                seen, _ = env.reset(seed=int(seeds[row]))
                for earlier in history[row, : taken[row]].tolist():
                    env.step(actions[earlier])
            if action != RESET:
                seen, reward, news[1], news[2], _ = env.step(actions[action])
                news[0] = reward
                if not isfinite(reward):
                    raise PoiseError(f"{self.name} paid a reward of {reward}")
            if spaces.discrete:
                observation[0] = spaces.number(seen)
            else:
                observation[:] = values = np.ravel(seen).tolist()
                if not isfinite(sum(values)):
                    raise PoiseError(f"{self.name} gave the observation {values}")

        return Remote(callback(call), observation, news, self.origin, seeds, taken, history)
