"""Any Gymnasium environment. The usual compiled loop calls back into Python for each step."""

from collections.abc import Callable
from dataclasses import asdict
from math import isfinite

import numpy as np

from poise.agents.agent import Traits
from poise.compile import Context, Floats, Integers, Memory, Vector, put
from poise.compile.callback import callback
from poise.domains.gym.sharing import Shared, reset, step
from poise.domains.gym.spaces import GymEnv, Spaces
from poise.domains.task import Facts, Task
from poise.envs.env import Env, Step
from poise.errors import PoiseError
from poise.recipes.continuous import continuous_recipe
from poise.recipes.finite import FACTS, TableFacts, recipe
from poise.settings import Given, Json

RESET = -1
STEPS = 300_000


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

    def observed(self) -> Vector:
        state = self.blank
        for axis in range(len(state)):
            state = put(state, axis, self.observation[axis])
        return state


class Stepped(Task):
    def __init__(
        self, spaces: Spaces, limit: int, name: str, env: "GymEnv | None", made: bool = False
    ) -> None:
        """`made` says that the environment is just what Gymnasium makes from the name."""
        super().__init__()
        self.spaces, self.limit, self.name, self.made = spaces, limit, name, made
        self.missing = env is None
        self.own_part = "" if made and env is not None else "environment"
        self.shared = Shared(env, spaces.actions)

    def source(self) -> Json:
        facts = {"spaces": asdict(self.spaces), "limit": self.limit, "made": self.made}
        return {"kind": "environment", "name": self.name, **facts}

    def declare(self) -> Facts:
        if self.spaces.discrete:
            return Facts(self.limit, self.spaces.states, serial=True)
        axes = tuple(f"observation[{axis}]" for axis in range(len(self.spaces.low)))
        return Facts(self.limit, axes=axes, serial=True)

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        if states := self.facts.states:
            aids = recipe(traits, 0, TableFacts()) if preset == "default" else {}
            steps = min(max(STEPS, 100 * states * len(self.actions)), 10**8)
            return {name: aids[name] for name in aids if name not in FACTS} | {"steps": steps}
        spans = list(zip(self.spaces.low, self.spaces.high, strict=True))
        return continuous_recipe(preset, traits, spans) | {"steps": STEPS}

    def own_success(self, state: Vector, ended: bool) -> bool | None:
        from poise.domains.gym.success import succeeded

        env, _, info = self.shared.latest
        return succeeded(env, info)

    def observation(self, state: Vector) -> object:
        return self.shared.latest[1]

    def take_up(self, memory: Memory) -> None:
        self.shared.playing = None  # the user may have played in it since
        for row in range(memory.seeds):
            if not self.shared.can_go_on(memory, row):
                memory.arrays["age"][row] = 0

    def need_ranges(self) -> None:
        spans = zip(self.facts.axes, self.spaces.low, self.spaces.high, strict=False)
        if open_axes := [name for name, *span in spans if None in span]:
            lack = f"{' and '.join(open_axes)} {'has' if len(open_axes) == 1 else 'have'} no bounds"
            each = f"a half-width or [low, high] for each of the {len(self.facts.axes)} axes"
            raise PoiseError(f"{lack}: set ranges, with {each}")

    @property
    def actions(self) -> tuple[int, ...]:
        return tuple(self.spaces.actions)

    def state(self, observation: object) -> Vector:
        if self.facts.states:
            return (self.spaces.number(observation),)
        return super().state(np.asarray(observation).ravel())

    def env(self, memory: Memory) -> Env:
        spaces, shared, actions = self.spaces, self.shared, self.spaces.actions
        observation, news = np.zeros(len(self.origin), type(self.origin[0])), np.zeros(3)
        kept = (
            memory.rows(),
            memory.integers("episode_seed"),
            memory.integers("episode_taken", below=self.max_steps + 1),
            memory.integers("episode_actions", self.max_steps, below=len(actions)),
        )
        seeds, taken, history = (
            memory.arrays[f"episode_{n}"] for n in ("seed", "taken", "actions")
        )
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

        return Remote(callback(call), observation, news, self.origin, *kept)
