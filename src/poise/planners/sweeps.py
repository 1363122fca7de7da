"""The plain methods of the textbook, which show their work."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from poise.compile import Floats, Integers
from poise.planners.graph import Graph
from poise.planners.model import Model
from poise.planners.policies import (
    REST,
    action_values,
    finite,
    improvements,
    policy_values,
    restful,
)


class Iterate(NamedTuple):
    values: Floats
    policy: Integers


def value_sweeps(model: Model, discount: float, chances: Floats | None = None) -> Iterator[Iterate]:
    """Synchronous sweeps from zero, until one changes nothing: of the best action, or else of a
    policy's chances. Each comes with the policy that is greedy for its values."""
    values = np.zeros(len(model.rewards))
    while True:
        q = action_values(model, values, discount)
        yield Iterate(values, q.argmax(axis=1))
        with np.errstate(all="ignore"):
            fresh = (
                q.max(axis=1) if chances is None else (chances * q).sum(axis=1, where=chances > 0)
            )
        if np.array_equal(finite(fresh), values):
            return
        values = fresh


def policy_steps(
    graph: Graph, ends: Floats, discount: float, chances: Floats | None
) -> Iterator[Iterate]:
    """The first policy and each improvement of it, with its exact values.

    One that draws its actions is no list of them, so its values come with its improvement.
    """
    first = None if chances is None else chances.argmax(axis=1)
    if chances is not None and chances.max(axis=1).min() < 1:
        values = policy_values(graph, ends, chances, discount)
        first = action_values(graph.model, values, discount).argmax(axis=1)
        yield Iterate(values, first)
    rests = restful(graph, ends).argmax(axis=1)
    for values, policy in improvements(graph, ends, discount, first):
        yield Iterate(values, np.where(policy == REST, rests, policy))
