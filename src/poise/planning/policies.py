"""Exact policy evaluation and policy iteration, with a discount of 1 too."""

from typing import Any

import numpy as np

from poise.compiled import Floats, Integers, Kernel
from poise.errors import PoiseError
from poise.planning.graph import UNREACHED, Flags, Graph, depths, heading, lasting
from poise.tasks.finite.model import Model

TIE = 1e-11  # values closer than this, beside their size, are equal
REST = -2  # an action of its own: stay for ever among steps that pay nothing


def unbounded(state: int) -> PoiseError:
    return PoiseError(
        f"at a discount of 1 the return is unbounded: from state {state}, rewards go on without "
        "an ending; use a discount below 1"
    )


def action_values(model: Model, values: Floats, discount: float) -> Floats:
    q = np.empty_like(model.rewards)
    _back_up(model, values, discount, q)
    return q


@Kernel
def _back_up(model: Model, values: Floats, discount: float, q: Floats) -> None:
    for state in range(q.shape[0]):
        for action in range(q.shape[1]):
            q[state, action] = model.backup(values, discount, state, action)


def best_actions(q: Floats, slack: float = TIE) -> Flags:
    best = q.max(axis=1, keepdims=True)
    return np.asarray(q >= best - slack * abs(best))


def as_chances(policy: Integers, actions: int) -> Floats:
    return np.asarray(policy[:, None] == np.arange(actions), float)


def policy_values(graph: Graph, ends: Floats, chances: Floats, discount: float) -> Floats:
    """Solve V = r + discount P V, for a policy that is each action's chance in each state."""
    from scipy import sparse
    from scipy.sparse.linalg import spsolve

    model, (states, actions), taken = graph.model, chances.shape, chances > 0
    rewards = (chances * model.rewards).sum(axis=1)
    # A state that can reach no reward is worth 0. Leaving those out keeps the system regular.
    paid = depths(graph, rewards != 0, taken)[0] != UNREACHED
    if discount == 1:
        leaves = (taken & (ends > 0)).any(axis=1) | ~paid
        for state in np.flatnonzero(depths(graph, leaves, taken)[0] == UNREACHED)[:1]:
            raise unbounded(state)
    rows = sparse.csr_array((model.chances, model.targets, model.first), (chances.size, states))
    slots = np.flatnonzero(taken)
    mixing = sparse.csr_array(
        (chances.flat[slots], (slots // actions, slots)), (states, chances.size)
    )
    system: Any = sparse.eye_array(states) - discount * (mixing @ rows)
    values = np.zeros(states)
    if paid.any():
        values[paid] = spsolve(system.tocsr()[paid][:, paid].tocsc(), rewards[paid])
    return values


def restful(graph: Graph, ends: Floats) -> Flags:
    """The slots with which an agent can go on for ever at no cost."""
    return lasting(graph, (graph.model.rewards == 0) & (ends == 0))


def ending_policy(graph: Graph, ends: Floats, discount: float) -> Integers:
    """A policy that surely ends or comes to rest, wherever one can."""
    rests = restful(graph, ends)
    arrivals = np.maximum(ends, rests)
    policy = heading(graph, np.ones(ends.shape, bool), arrivals, arrivals)
    if discount == 1 and UNREACHED in policy:
        raise unbounded(int(np.argmax(policy == UNREACHED)))
    return np.where(rests.any(axis=1), REST, policy.clip(0))


def policy_iteration(
    graph: Graph, ends: Floats, discount: float, first: Integers | None = None
) -> Floats:
    """Howard (1960). An action is replaced only by a better one, so ties cannot make it cycle."""
    policy, actions = ending_policy(graph, ends, discount), ends.shape[1]
    can_rest = policy == REST
    if first is not None:  # undiscounted, a policy that never ends has no value to improve on
        taken = as_chances(first, actions) > 0
        finite = depths(graph, (taken & (ends > 0)).any(axis=1), taken)[0] != UNREACHED
        policy = np.where(finite | (discount < 1), first, policy)
    while True:
        values = policy_values(graph, ends, as_chances(policy, actions), discount)
        q = action_values(graph.model, values, discount)
        best = np.where(can_rest & (q.max(axis=1) < 0), REST, q.argmax(axis=1))
        gain = np.where(best == REST, 0, q.max(axis=1)) - values
        size = action_values(
            graph.model._replace(rewards=abs(graph.model.rewards)), abs(values), 1.0
        )
        better = (gain > TIE * size.max(axis=1)) & (best != policy)
        if not better.any():
            return values
        policy = np.where(better, best, policy)


def lower_bound(graph: Graph, ends: Floats, discount: float) -> Floats:
    """Values that some policy reaches. Rising from them, value iteration cannot end too high."""
    rewards = graph.model.rewards
    if discount == 1 and (lasting(graph, ends == 0) & (rewards > 0)).any():
        return policy_iteration(graph, ends, discount)  # which tells if that loop gains for ever
    if (worst := rewards.max(axis=1).min()) >= 0:
        return np.zeros(len(rewards))
    if discount < 1:
        return np.where(restful(graph, ends).any(axis=1), 0, worst / (1 - discount))
    policy = ending_policy(graph, ends, discount)
    return policy_values(graph, ends, as_chances(policy, ends.shape[1]), discount)
