"""A run's experience, step by step, for an independent loop to learn from."""

from typing import NamedTuple
from unittest.mock import patch

import numpy as np

import poise
from poise.agents.agent import AgentWrapper
from poise.engine.training import Training

# Four states in a ring, with slips, rewards of both signs, and an ending now and then.
RNG = np.random.default_rng(5)
MOVES = RNG.dirichlet([2, 2, 2, 2, 1], (3, 5))
MOVES[:, 4] = np.eye(5)[4]
PAYS = RNG.normal(size=(5, 3)) * (np.arange(5) < 4)[:, None]
RING = poise.MDP(MOVES, PAYS, max_steps=12)
ENDLESS = poise.MDP(RNG.dirichlet([1] * 4, (3, 4)), PAYS[:4], max_steps=30)


class Step(NamedTuple):
    s: int
    a: int
    r: float
    then: int
    next_a: int
    goes: float
    done: bool
    x: np.ndarray  # the features of s
    next_x: np.ndarray
    ratio: float
    now: object


class Spy(AgentWrapper):
    steps: list
    size: int
    ratio: np.ndarray

    def update(self, step, now):
        here, there = (np.bincount(*at, self.size) for at in (step.state, step.next_state))
        moved = int(step.state[0][0]), step.action, float(step.reward), int(step.next_state[0][0])
        rest = step.next_action, float(step.continues), bool(step.done), here, there
        self.steps.append(Step(*moved, *rest, float(self.ratio[0]), now))
        return self.agent.update(step, now)


def spied(verb, *arguments, steps=400, **settings):
    """The result of `train` or `predict` in plain Python, and its steps."""
    seen = []

    def spying(agent, memory, limits):
        return Spy(agent, seen, memory.arrays["q"].shape[1], memory.arrays.get("ratio", [1]))

    with (
        patch("poise.engine.method.checkpointed", spying),
        patch.object(Training, "compiled", False),
    ):
        return verb(*arguments, preset="textbook", steps=steps, **settings), seen


def episodes(steps):
    """Those that are over."""
    ends = [n + 1 for n, step in enumerate(steps) if step.done]
    return [steps[a:b] for a, b in zip([0, *ends], ends, strict=False)]


def windows(steps, n):
    """For each step, the stretches of up to n steps that are due once it is taken."""
    first = 0
    for t, step in enumerate(steps):
        due = range(max(first, t - n + 1), t + 1 if step.done else t - n + 2)
        yield step, [steps[tau : t + 1] for tau in due]
        first = t + 1 if step.done else first


def discounted(stretch, rest, gamma):
    return sum(gamma**k * step.r for k, step in enumerate(stretch)) + gamma ** len(stretch) * rest


def soft(values, epsilon):
    best = values == values.max()
    return (1 - epsilon) * best / best.sum() + epsilon / len(values)
