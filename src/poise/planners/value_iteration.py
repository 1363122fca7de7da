"""Value iteration, in place and in the order that values travel.

States are sorted into layers by their distance from the rewards. A window of layers moves
outward, and leaves a layer behind once it has settled. After each greedy sweep of the window
come several of its policy alone, which cost a fraction (Puterman and Shin, 1978). None of this
can change the answer: the solver stops only when a greedy sweep of all states changes nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poise.compile import Floats, Integers, Kernel, inline
from poise.compile.numbers import unsigned
from poise.planners.graph import UNREACHED, Graph, depths
from poise.planners.model import Model, batches

WINDOW = 64  # layers
MARGIN = 4  # a layer is left only when it is this much inside the tolerance
POLICY_SWEEPS = 8
FINEST = 1e-13


class Chosen(NamedTuple):
    """The greedy policy's rows within the window, packed together and already discounted."""

    ends: Integers
    targets: NDArray[np.uint32]
    weights: Floats
    rewards: Floats


def tolerance_of(accuracy: float, discount: float) -> float:
    """The relative change in a sweep that proves this accuracy, or the least that floats show."""
    return max(accuracy * (1 - discount), FINEST)


def value_iteration(
    graph: Graph, ends: Floats, discount: float, values: Floats, tolerance: float, updates: int
) -> tuple[Floats, bool]:
    """From values no higher than the optimal ones towards those, and whether they got there.

    The tolerance is relative to each state's own value, so one worth 1e-25 is as right as any.
    """
    order, layers = _layers(graph, ends)
    model, ranks = Model(*map(np.empty_like, graph.model)), np.empty(len(order), np.uint32)
    _renumber.sized(model.size)(graph.model, order, ranks, model)
    values, chosen = values[order], Chosen(*map(np.empty_like, (*model[:3], values)))
    window, aim, settled = WINDOW, max(tolerance / MARGIN, 1e-14), False
    sizes = batches()
    while not settled and updates > 0:
        first = 0
        while first < len(layers) - 1 and updates > 0:
            batch = min(updates, next(sizes))
            sweeps = batch / len(values) / POLICY_SWEEPS + 1
            first, spent = _settle.sized(3 * sweeps * model.size)(
                model, layers, chosen, values, discount, aim, first, window, batch
            )
            updates -= spent
        settled = _check.sized(model.size)(model, values, discount, tolerance)
        window = min(2 * window, len(layers))
        if not np.isfinite(values).all():
            return values[ranks], False
    return values[ranks], settled


def _layers(graph: Graph, ends: Floats) -> tuple[Integers, Integers]:
    """The states in order, and where each layer of them begins."""
    best = graph.model.rewards.max(axis=1)
    sources = best > np.quantile(best, 0.5, method="lower")
    sources = sources if sources.any() else ends.any(axis=1)
    depth, order = depths(graph, sources, np.ones(ends.shape, bool))
    order = np.r_[order, np.flatnonzero(depth == UNREACHED)]
    return order, np.r_[0, np.flatnonzero(np.diff(depth[order])) + 1, len(order)]


@Kernel
def _renumber(old: Model, order: Integers, ranks: NDArray[np.uint32], new: Model) -> None:
    """Copy a model with its states in this order, so that a window lies together in memory."""
    actions, packed = old.rewards.shape[1], 0
    for rank in range(len(order)):
        ranks[order[rank]] = rank
    for rank in range(len(order)):
        for action in range(actions):
            new.first[rank * actions + action] = packed
            new.rewards[rank, action] = old.rewards[order[rank], action]
            for outcome in old.row(order[rank], action):
                new.targets[packed] = ranks[old.targets[outcome]]
                new.chances[packed] = old.chances[outcome]
                packed += 1
    new.first[-1] = packed


@Kernel
def _settle(
    model: Model,
    layers: Integers,
    chosen: Chosen,
    values: Floats,
    discount: float,
    tolerance: float,
    first: int,
    window: int,
    batch: int,
) -> tuple[int, int]:
    """Move the window on from layer `first`. Return where it is now, and the updates made."""
    count, work = len(layers) - 1, 0
    while first < count and work < batch:
        low, high = layers[first], layers[min(first + window, count)]
        unsettled, packed = low, 0
        while unsettled < high and not _moves(model, values, discount, tolerance, unsettled):
            unsettled += 1
        for state in range(unsettled, high):
            action = _improve(model, values, discount, state)
            packed = _pack(model, discount, state, action, chosen, state - unsettled, packed)
        for _ in range(POLICY_SWEEPS):
            _follow(chosen, values[unsettled:high], values)
        work += (high - low) * (1 + POLICY_SWEEPS)
        while first < count and layers[first + 1] <= unsettled:
            first += 1
    return first, work


@inline
def _improve(model: Model, values: Floats, discount: float, state: int) -> int:
    """Give a state its best action's value, and return that action."""
    best, most = 0, -np.inf
    for action in range(model.rewards.shape[1]):
        value = model.backup(values, discount, state, action)
        best, most = (action, value) if value > most else (best, most)
    values[unsigned(state)] = most
    return best


@inline
def _moves(model: Model, values: Floats, discount: float, tolerance: float, state: int) -> bool:
    """Improve a state, and say whether that changed its value by more than the tolerance."""
    before, action = values[state], _improve(model, values, discount, state)
    size = abs(model.rewards[state, action]) + 1e-290
    for outcome in model.row(state, action):  # not the value itself, whose terms may cancel
        size += model.chances[outcome] * abs(values[model.targets[outcome]])
    return bool(abs(values[state] - before) > tolerance * size)


@inline
def _pack(
    model: Model, discount: float, state: int, action: int, chosen: Chosen, place: int, packed: int
) -> int:
    chosen.rewards[unsigned(place)] = model.rewards[unsigned(state), unsigned(action)]
    for outcome in model.row(state, action):
        chosen.targets[unsigned(packed)] = model.targets[outcome]
        chosen.weights[unsigned(packed)] = discount * model.chances[outcome]
        packed += 1
    chosen.ends[unsigned(place)] = packed
    return packed


@inline
def _follow(chosen: Chosen, window: Floats, values: Floats) -> None:
    at = 0
    for place in range(len(window)):
        value = chosen.rewards[place]
        while at != chosen.ends[place]:
            value += chosen.weights[unsigned(at)] * values[chosen.targets[unsigned(at)]]
            at += 1
        window[place] = value


@Kernel
def _check(model: Model, values: Floats, discount: float, tolerance: float) -> bool:
    settled = True
    for state in range(len(values)):
        settled &= not _moves(model, values, discount, tolerance, state)
    return settled
