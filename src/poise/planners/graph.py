"""Questions about where a model can lead, whatever the chances."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from poise.compile import Flags, Floats, Integers, Kernel
from poise.planners.model import Model

UNREACHED = -1


class Graph(NamedTuple):
    """A model, and for each state the slots that can lead to it."""

    model: Model
    first: Integers
    slots: NDArray[np.uint32]


def graph_of(model: Model) -> Graph:
    graph = Graph(model, np.zeros(len(model.rewards) + 2, int), np.empty_like(model.targets))
    _reverse.sized(model.size)(graph)
    return graph


@Kernel
def _reverse(graph: Graph) -> None:
    """A counting sort. Counts begin two places up, and slide into place as slots are filled in."""
    model, first = graph.model, graph.first
    for target in model.targets:
        first[target + 2] += 1
    for state in range(2, len(first)):
        first[state] += first[state - 1]
    for slot in range(len(model.first) - 1):
        for outcome in range(model.first[slot], model.first[slot + 1]):
            place = model.targets[outcome] + 1
            graph.slots[first[place]] = slot
            first[place] += 1


def depths(graph: Graph, sources: Any, allowed: Flags) -> tuple[Integers, Integers]:
    """Each state's fewest steps to a source by allowed slots, and the states in that order."""
    depth, order = np.where(sources, 0, UNREACHED), np.empty(len(sources), int)
    order[: sources.sum()] = np.flatnonzero(sources)
    search = _search.sized(graph.model.size)
    return depth, order[: search(graph, allowed.ravel(), depth, order, int(sources.sum()))]


@Kernel
def _search(graph: Graph, allowed: Flags, depth: Integers, order: Integers, found: int) -> int:
    actions, done = np.uint32(graph.model.rewards.shape[1]), 0
    while done < found:
        state = order[done]
        done += 1
        for place in range(graph.first[state], graph.first[state + 1]):
            slot = graph.slots[place]
            source = slot // actions
            if depth[source] == UNREACHED and allowed[slot]:
                depth[source], order[found] = depth[state] + 1, source
                found += 1
    return found


def heading(graph: Graph, allowed: Flags, arrivals: Floats, ends: Floats) -> Flags:
    """Of the allowed actions that can come closer to arriving, those expected to come closest."""
    depth, _ = depths(graph, (allowed & (arrivals > 0)).any(axis=1), allowed)
    left = np.full(allowed.shape, np.inf)
    _head.sized(graph.model.size)(
        graph.model, allowed, arrivals, ends, depth, int(depth.max()) + 1, left
    )
    return np.asarray(left < left.min(axis=1, keepdims=True) + 1e-6)


@Kernel
def _head(
    model: Model,
    allowed: Flags,
    arrivals: Floats,
    ends: Floats,
    depth: Integers,
    far: int,
    left: Floats,
) -> None:
    for state in range(len(depth)):
        for action in range(allowed.shape[1]):
            if allowed[state, action] and depth[state] != UNREACHED:
                arrival = arrivals[state, action]
                closer, steps = arrival > 0, far * (ends[state, action] - arrival) - arrival
                for outcome in model.row(state, action):
                    there = depth[model.targets[outcome]]
                    closer |= UNREACHED < there < depth[state]
                    steps += model.chances[outcome] * (far if there == UNREACHED else there)
                if closer:
                    left[state, action] = steps


def lasting(graph: Graph, allowed: Flags) -> Flags:
    """Those of the allowed slots with which an agent can keep to allowed slots for ever."""
    kept, counts = allowed.copy(), allowed.sum(axis=1)
    lost = np.empty(len(counts), int)
    lost[: np.sum(counts == 0)] = np.flatnonzero(counts == 0)
    _peel.sized(graph.model.size)(graph, kept.reshape(-1), counts, lost, int(np.sum(counts == 0)))
    return kept


@Kernel
def _peel(graph: Graph, kept: Flags, counts: Integers, lost: Integers, waiting: int) -> None:
    while waiting:
        waiting -= 1
        state = lost[waiting]
        for place in range(graph.first[state], graph.first[state + 1]):
            slot = graph.slots[place]
            if kept[slot]:
                source = slot // graph.model.rewards.shape[1]
                kept[slot] = False
                counts[source] -= 1
                if counts[source] == 0:
                    lost[waiting] = source
                    waiting += 1
