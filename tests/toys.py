"""Tiny tasks whose right answers can be worked out by hand."""

from typing import NamedTuple

import numpy as np

from poise.compile import part
from poise.compile.random import below
from poise.domains.task import Task
from poise.envs.env import Outcome


@part
class Lookup(NamedTuple):
    outcomes: np.ndarray  # states x actions x equally likely x (next state, reward, ended)

    def start(self, now):
        return (0,)

    def step(self, state, action, now):
        outcome = self.outcomes[state[0], action, below(now.luck, self.outcomes.shape[2])]
        return Outcome((np.int64(outcome[0]),), outcome[1], outcome[1], outcome[2] > 0, False)


class Toy(Task):
    name = "toy"

    def __init__(self, outcomes):
        super().__init__()
        self.outcomes = np.array(outcomes, float)
        self.states = len(self.outcomes)

    def own_limit(self):
        return 100

    def preset(self, name, algo, given):
        return {"steps": 1000}

    def actions(self, aid_settings):
        return tuple(range(self.outcomes.shape[1]))

    def dynamics(self, memory, aid_settings):
        return Lookup(self.outcomes)
