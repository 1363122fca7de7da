"""Value iteration, in place and in the order that values travel.

States are sorted into layers by their distance from the rewards. A window of layers moves
outward, and leaves a layer behind once it has settled. After each greedy sweep of the window
come several of its policy alone, which cost a fraction (Puterman and Shin, 1978). None of this
can change the answer: the solver stops only when a greedy sweep of all states changes nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poise.compiled import Floats, Integers, Kernel, inline
from poise.compiled.random import unsigned
from poise.errors import PoiseError
from poise.planning.graph import UNREACHED, Graph, depths
from poise.tasks.finite.model import Model

WINDOW = 32  # layers
POLICY_SWEEPS = 8
BATCH = 20_000_000  # updates between two chances to hear Ctrl-C
MOST_UPDATES = 10**10


class Chosen(NamedTuple):
    """The greedy policy's rows within the window, packed together and already discounted."""

    first: Integers
    targets: NDArray[np.uint32]
    weights: Floats
    rewards: Floats


def value_iteration(graph: Graph, ends: Floats, discount: float, values: Floats) -> Floats:
    """From values that are no higher than the optimal ones, to those."""
    model, (order, layers) = graph.model, _layers(graph, ends)
    sizes = len(order) + 1, len(model.targets), len(model.targets), len(order)
    chosen = Chosen(*map(np.empty, sizes, (int, np.uint32, float, float)))
    # Relative to each state's own value, so that one worth 1e-25 comes out as right as any.
    tolerance = max(1e-9 * (1 - discount), 1e-13)
    settle = _settle.compiled_for(model, order, layers, chosen, values, discount, tolerance, 0, 0)
    window, work, count = WINDOW, 0, len(layers) - 1
    while True:
        first = 0
        while first < count:
            first, spent = settle(
                model, order, layers, chosen, values, discount, tolerance / 2, first, window
            )
            if (work := work + spent) > MOST_UPDATES + 10**4 * len(order):
                raise PoiseError("value iteration is too slow here: use policy-iteration")
        if not np.isfinite(values).all():
            raise PoiseError("the values overflow: the rewards are too large")
        if _check(model, values, discount, tolerance):
            return values
        window *= 4


def _layers(graph: Graph, ends: Floats) -> tuple[Integers, Integers]:
    """The states in order, and where each layer of them begins."""
    best = graph.model.rewards.max(axis=1)
    sources = best > np.median(best)
    sources = sources if sources.any() else ends.any(axis=1)
    depth, order = depths(graph, sources, np.ones(ends.shape, bool))
    order = np.r_[order, np.flatnonzero(depth == UNREACHED)]
    return order, np.r_[0, np.flatnonzero(np.diff(depth[order])) + 1, len(order)]


@Kernel
def _settle(
    model: Model,
    order: Integers,
    layers: Integers,
    chosen: Chosen,
    values: Floats,
    discount: float,
    tolerance: float,
    first: int,
    window: int,
) -> tuple[int, int]:
    """Move the window on from layer `first`. Return where it is now, and the updates made."""
    count, work = len(layers) - 1, 0
    while first < count and work < BATCH:
        states = order[layers[first] : layers[min(first + window, count)]]
        unsettled, packed = len(states), 0
        for place in range(len(states)):
            action, moved = _improve(model, values, discount, tolerance, states[place])
            unsettled = min(unsettled, place) if moved else unsettled
            chosen.first[place], chosen.rewards[place] = (
                packed,
                model.rewards[states[place], action],
            )
            for outcome in model.row(states[place], action):
                chosen.targets[unsigned(packed)] = model.targets[outcome]
                chosen.weights[unsigned(packed)] = discount * model.chances[outcome]
                packed += 1
        chosen.first[len(states)] = packed
        for _ in range(POLICY_SWEEPS):
            _follow(chosen, states, unsettled, values)
        work += len(states) * (1 + POLICY_SWEEPS)
        edge = layers[first] + unsettled
        while first < count and layers[first + 1] <= edge:
            first += 1
    return first, work


@inline
def _improve(
    model: Model, values: Floats, discount: float, tolerance: float, state: int
) -> tuple[int, bool]:
    """Give a state its best action's value. Return that action, and whether the value moved."""
    best, most = 0, -np.inf
    for action in range(model.rewards.shape[1]):
        value = model.backup(values, discount, state, action)
        best, most = (action, value) if value > most else (best, most)
    change, values[unsigned(state)] = abs(most - values[unsigned(state)]), most
    size = abs(model.rewards[unsigned(state), unsigned(best)]) + 1e-290
    for outcome in model.row(state, best):  # not the value itself, whose terms may cancel
        size += model.chances[outcome] * abs(values[model.targets[outcome]])
    return best, change > tolerance * size


@inline
def _follow(chosen: Chosen, states: Integers, start: int, values: Floats) -> None:
    for place in range(unsigned(start), unsigned(len(states))):
        value = chosen.rewards[place]
        for at in range(unsigned(chosen.first[place]), unsigned(chosen.first[unsigned(place + 1)])):
            value += chosen.weights[at] * values[chosen.targets[at]]
        values[unsigned(states[place])] = value


@Kernel
def _check(model: Model, values: Floats, discount: float, tolerance: float) -> bool:
    settled = True
    for state in range(len(values)):
        settled &= not _improve(model, values, discount, tolerance, state)[1]
    return settled
