"""A finite model in sparse form, and how a continuous task is turned into one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poise.compiled import Floats, Integers, Kernel, part
from poise.compiled.random import unsigned
from poise.tables.grid import Grid
from poise.tasks.dynamics import Dynamics, Moment


@part
class Model(NamedTuple):
    """A sparse row for each slot. What its chances lack of 1 is the chance of an ending."""

    first: Integers  # where each row begins, and the last ends
    targets: NDArray[np.uint32]
    chances: Floats
    rewards: Floats  # states x actions

    def backup(self, values: Floats, discount: float, state: int, action: int) -> float:
        slot, future = unsigned(state * self.rewards.shape[1] + action), 0.0
        for outcome in range(unsigned(self.first[slot]), unsigned(self.first[unsigned(slot + 1)])):
            future += self.chances[outcome] * values[self.targets[outcome]]
        return float(self.rewards[unsigned(state), unsigned(action)] + discount * future)


def room_for(grid: Grid, actions: int) -> Model:
    outcomes, corners = grid.entries() * actions * (len(grid.shape) + 1), len(grid.shape) + 1
    first = np.arange(0, outcomes + 1, corners)
    rewards = np.zeros((grid.entries(), actions))
    return Model(first, np.zeros(outcomes, np.uint32), np.zeros(outcomes), rewards)


@Kernel
def tabulate(dynamics: Dynamics, grid: Grid, model: Model) -> None:
    """Step once from every node. The next state's interpolation weights act as chances."""
    nodes, actions = model.rewards.shape
    for node in range(nodes):
        state = grid.node(node)
        for action in range(actions):
            outcome = dynamics.step(state, action, Moment(0, 0, 0))
            entries, weights = grid.locate(outcome.state)
            first = model.first[node * actions + action]
            model.rewards[node, action] = outcome.signal
            for corner in range(len(entries)):
                model.targets[first + corner] = entries[corner]
                model.chances[first + corner] = 0.0 if outcome.ended else weights[corner]


@Kernel
def sweep(model: Model, q: Floats, values: Floats, discount: float, backwards: bool) -> None:
    """Back up every slot once, in place. `values` holds each state's best."""
    states, actions = q.shape
    for turn in range(states):
        state, best = states - 1 - turn if backwards else turn, -np.inf
        for action in range(actions):
            value = q[state, action] = model.backup(values, discount, state, action)
            best = value if value > best else best
        values[state] = best
