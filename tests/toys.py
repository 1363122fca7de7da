"""Tiny tasks whose right answers can be worked out by hand."""

import numpy as np

from poise.domains.task import Facts, Task
from poise.envs.env import Env, Step


class Lookup(Env):
    outcomes: np.ndarray  # states x actions x equally likely x (next state, reward, ended)

    def reset(self, now):
        return (0,)

    def step(self, state, action, now):
        outcome = self.outcomes[state[0], action, now.below(self.outcomes.shape[2], 0)]
        return Step((np.int64(outcome[0]),), outcome[1], outcome[1], outcome[2] > 0, False)


class Toy(Task):
    name = "toy"

    def __init__(self, outcomes):
        super().__init__()
        self.table = np.array(outcomes, float)

    def declare(self):
        return Facts(limit=100, states=len(self.table))

    def recipe(self, preset, traits, given):
        return {"steps": 1000}

    @property
    def actions(self):
        return tuple(range(self.table.shape[1]))

    def env(self, memory):
        return Lookup(self.table)
