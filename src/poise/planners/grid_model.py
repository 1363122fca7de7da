"""A continuous task as a finite model on a grid's nodes."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from poise.agents.agent import AgentSpec, discount_setting
from poise.compile import Context, Floats, Kernel
from poise.envs.env import Env
from poise.envs.observer import memoryless
from poise.errors import PoiseError
from poise.features.grid import Grid
from poise.planners.model import Model
from poise.settings import Settings


def room_for(grid: Grid, actions: int) -> Model:
    outcomes, corners = grid.entries() * actions * (len(grid.shape) + 1), len(grid.shape) + 1
    first = np.arange(0, outcomes + 1, corners)
    rewards = np.zeros((grid.entries(), actions))
    return Model(first, np.zeros(outcomes, np.uint32), np.zeros(outcomes), rewards)


@Kernel
def tabulate(env: Env, grid: Grid, model: Model) -> None:
    """Step once from every node. The next state's interpolation weights act as chances."""
    nodes, actions = model.rewards.shape
    for node in range(nodes):
        state = grid.node(node)
        for action in range(actions):
            outcome = env.step(state, action, Context(0, 0, 0, 0, 0.0))
            entries, weights = grid.locate(outcome.state)
            first = model.first[node * actions + action]
            model.rewards[node, action] = outcome.shaped_reward
            for corner in range(len(entries)):
                model.targets[first + corner] = entries[corner]
                model.chances[first + corner] = 0.0 if outcome.terminated else weights[corner]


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


class GridPlanner:
    """Sweeps tables over the model of any env of one kind."""

    def __init__(self, spec: AgentSpec, discount: float) -> None:
        if not isinstance(spec.features, Grid):
            raise PoiseError(
                "planning on a model needs table=grid; `poise solve` plans a finite task"
            )
        spec.memory.reserve(12 * spec.entries * spec.actions * (spec.corners + 3))  # for the model
        self.grid, self.discount = spec.features, discount

    def compile(self, env: Env) -> None:
        model, q = room_for(self.grid, 0), np.empty((0, 0))
        tabulate.compiled_for(memoryless(env), self.grid, model)
        sweep.compiled_for(model, q, q.ravel(), self.discount, False)

    def sweeps(self, env: Env, q: Floats, first: int = 0) -> Iterator[None]:
        """Sweep once more for each item that is asked for, to and fro."""
        model, values = room_for(self.grid, q.shape[1]), q.max(axis=1)
        tabulate(memoryless(env), self.grid, model)
        for number in count(first):
            sweep(model, q, values, self.discount, number % 2 == 1)
            yield


class PlanningSettings(Settings):
    discount: float = discount_setting(0.99)
