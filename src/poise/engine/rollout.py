"""One episode of a policy in an env, with no learning: for scores, trials, films and the lab."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from poise.agents.values import Values
from poise.compile import Floats, Kernel, Vector, part, pick
from poise.compile.random import context_of, split
from poise.envs.env import Env
from poise.features.features import Features

UNRECORDED = np.empty((0, 0))


class Policy(Protocol):
    def act(self, observation: Vector, integrals: Vector) -> tuple[float, Vector]:
        """The action. A controller may carry two numbers from step to step."""


@part
class Greedy(NamedTuple):
    features: Features
    q: Values

    def act(self, observation: Vector, integrals: Vector) -> tuple[int, Vector]:
        """The best action. A tie goes to the lowest."""
        state, best, most = self.features.locate(observation), 0, -np.inf
        for action in range(self.q.vectors.size()):
            value = self.q.if_legal(state, action)
            if value > most:
                best, most = action, value
        return best, integrals


@part
class TableController(NamedTuple):
    """A table's policy, as the control input that each action stands for."""

    policy: Greedy
    levels: Vector

    def act(self, observation: Vector, integrals: Vector) -> tuple[float, Vector]:
        return pick(self.levels, self.policy.act(observation, integrals)[0]), integrals


class Episode(NamedTuple):
    state: Vector  # the last
    episode_return: float
    length: int
    terminated: bool


@Kernel
def rollout(env: Env, policy: Policy, key: int, number: int, record: Floats) -> Episode:
    """Play episode `number` of the key's series, until the env ends or truncates it.

    `record` gets as many samples as fit: each state, and then the action that is chosen there.
    """
    own = split(key, number)
    state = env.reset(context_of(own, 0, number).branch(1))
    integrals: Vector = (0.0, 0.0)
    total, age, terminated, truncated = 0.0, 0, False, False
    while True:
        now = context_of(own, age, number)
        action, integrals = policy.act(env.observe(state, now.branch(2)), integrals)
        if age < len(record):
            for axis in range(len(state)):
                record[age, axis] = state[axis]
            record[age, len(state)] = action
        if terminated or truncated:
            return Episode(state, total, age, terminated)
        state, reward, _, terminated, truncated = env.step(state, action, now)
        total, age = total + reward, age + 1


@Kernel
def decide(policy: Policy, observation: Vector) -> Any:
    return policy.act(observation, (0.0, 0.0))[0]
