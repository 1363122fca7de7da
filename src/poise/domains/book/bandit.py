"""The testbed: an episode is one pull, and each seed has arms of its own."""

from typing import Literal

import numpy as np

from poise.agents.agent import Traits
from poise.compile import Context, Floats, Memory, Vector
from poise.domains.task import Facts, Task
from poise.envs.env import Env, Step
from poise.recipes.prediction import MEANS
from poise.settings import Given, Json, TaskSettings, setting


class BanditSettings(TaskSettings):
    arms: int = setting(10, "each pays its own mean, and standard normal noise", ge=2, le=4096)
    mean: float = setting(0.0, "the arms' means are standard normal about this", ge=-1e6, le=1e6)
    scored: Literal["payoff", "best-arm"] = setting(
        "payoff", "what a return counts: the payoff, or 1 for the best arm"
    )


class Arms(Env):
    means: Floats
    ranks: Floats  # 1 for the best arm, and else 0
    by_rank: bool

    def reset(self, now: Context) -> Vector:
        return (0,)

    def step(self, state: Vector, action: int, now: Context) -> Step:
        payoff = self.means[action] + now.normal(0)
        return Step((0,), self.ranks[action] if self.by_rank else payoff, payoff, True, False)


class Bandit(Task):
    name, why, Own = "bandit", "each seed has arms of its own", BanditSettings
    settings: BanditSettings

    def means(self, seed: int) -> Floats:
        return np.random.default_rng(seed).normal(self.settings.mean, 1, self.settings.arms)

    @property
    def actions(self) -> tuple[int, ...]:
        return tuple(range(self.settings.arms))

    def declare(self) -> Facts:
        return Facts(limit=1, states=1, branching=1)

    def state(self, observation: object) -> Vector:
        return (0,)

    def env(self, memory: Memory) -> Env:
        means = np.array(list(map(self.means, memory.numbers)))
        best = means == means.max(axis=1, keepdims=True)
        return Arms(
            memory.constants(means), memory.constants(best), self.settings.scored != "payoff"
        )

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        """A value is the mean of its payoffs, unless a step size is given."""
        steps = {"steps": 1000 if preset == "textbook" else 10_000 * self.settings.arms}
        return steps | (MEANS if traits.action_values and "step_size" not in given else {})


bandit = Bandit()
