"""A continuous task as a finite model on a grid's nodes."""

import numpy as np

from poise.compile import Floats, Kernel
from poise.envs.env import Dynamics, Moment
from poise.features.grid import Grid
from poise.planners.model import Model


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
