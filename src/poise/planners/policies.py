"""Exact policy evaluation and policy iteration, with a discount of 1 too.

Rewards may differ by any factor, so nothing here is measured against the largest of them. Each
sum is measured against its own terms.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any, TypeVar

import numpy as np

from poise.compile import Flags, Floats, Integers, Kernel
from poise.errors import PoiseError
from poise.planners.graph import UNREACHED, Graph, depths, heading, lasting
from poise.planners.model import Model

Item = TypeVar("Item")
TIE = 1e-13  # sums closer than this, beside their terms, are equal
REST = -2  # an action of its own: stay for ever among steps that pay nothing
REFINEMENTS = 20


class UnboundedError(PoiseError):
    @classmethod
    def at(cls, state: int) -> "UnboundedError":
        return cls(
            f"at a discount of 1 the return is unbounded: from state {state}, rewards go on "
            "without an ending; use a discount below 1"
        )


def finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise PoiseError("the values overflow: the rewards are too large")
    return values


def action_values(model: Model, values: Floats, discount: float) -> Floats:
    q = np.empty_like(model.rewards)
    _back_up.sized(model.size)(model, values, discount, q)
    return q


@Kernel
def _back_up(model: Model, values: Floats, discount: float, q: Floats) -> None:
    for state in range(q.shape[0]):
        for action in range(q.shape[1]):
            q[state, action] = model.backup(values, discount, state, action)


def margins(model: Model, values: Floats, discount: float, share: float) -> Floats:
    """This share of the size of the terms of each action value."""
    sizes = np.where(model.legal, share * abs(model.rewards), 0)
    return action_values(model._replace(rewards=sizes), share * abs(values), discount)


def advantages(
    model: Model, ends: Floats, values: Floats, discount: float
) -> tuple[Floats, Floats]:
    """Q - V for each slot, and how much of that may be rounding."""
    gains, doubts = np.empty((2, *ends.shape))
    _advantages.sized(model.size)(model, ends, values, discount, gains, doubts)
    return gains, doubts


@Kernel
def _advantages(
    model: Model, ends: Floats, values: Floats, discount: float, gains: Floats, doubts: Floats
) -> None:
    """As a sum of differences, so that staying put cancels exactly, however large the value."""
    for state in range(len(values)):
        here = values[state]
        for action in range(ends.shape[1]):
            reward = model.rewards[state, action]
            leak = (1 - discount + discount * ends[state, action]) * here
            gain, doubt = reward - leak, TIE * abs(reward) + TIE * abs(leak)
            for outcome in model.row(state, action):
                if model.targets[outcome] != state:
                    weight, there = (
                        discount * model.chances[outcome],
                        values[model.targets[outcome]],
                    )
                    gain += weight * (there - here)
                    doubt += weight * (TIE * abs(there) + TIE * abs(here))
            gains[state, action], doubts[state, action] = gain, doubt


def as_chances(policy: Integers, actions: int) -> Floats:
    return np.asarray(policy[:, None] == np.arange(actions), float)


def endless(graph: Graph, ends: Floats, taken: Flags, matters: Flags) -> tuple[Flags, Flags]:
    """The states from which these slots can reach one that matters, and those of them that can
    neither end nor leave all that behind."""
    paid = depths(graph, matters, taken)[0] != UNREACHED
    leaves = (taken & (ends > 0)).any(axis=1) | ~paid
    return paid, depths(graph, leaves, taken)[0] == UNREACHED


def policy_values(graph: Graph, ends: Floats, chances: Floats, discount: float) -> Floats:
    """Solve V = r + discount P V, for a policy that is each action's chance in each state."""
    taken = chances > 0
    # A state that can reach no reward is worth 0. Leaving those out keeps the system regular.
    rewards = (chances * np.where(taken, graph.model.rewards, 0)).sum(axis=1)
    paid, stuck = endless(graph, ends, taken, rewards != 0)
    if discount == 1 and stuck.any():
        raise UnboundedError.at(int(stuck.argmax()))
    values = np.zeros(len(chances))
    if paid.any():
        solve = _factorised(graph.model, ends, chances, discount, paid)
        for _ in range(REFINEMENTS):  # the first round solves it, and the others mend the rounding
            gains = np.where(taken, advantages(graph.model, ends, values, discount)[0], 0)
            correction = solve((chances * gains).sum(axis=1)[paid])
            with np.errstate(over="ignore"):
                values[paid] = finite(values[paid] + correction)
            if (abs(correction) <= 100 * TIE * abs(values[paid])).all():
                break
    return values


def _factorised(model: Model, ends: Floats, chances: Floats, discount: float, kept: Flags) -> Any:
    """A solver for I - discount P. Pivoting would mix the equations of unconnected states, and
    this matrix needs none."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

    (states, actions), slots = chances.shape, np.flatnonzero(chances)
    rows = sparse.csr_array((model.chances, model.targets, model.first), (chances.size, states))
    mixing = sparse.csr_array(
        (chances.flat[slots], (slots // actions, slots)), (states, chances.size)
    )
    moves: Any = mixing @ rows
    moves = discount * (moves - sparse.diags_array(moves.diagonal()))
    leaks = 1 - discount + discount * (chances * ends).sum(axis=1)
    system = (sparse.diags_array(leaks + moves.sum(axis=1)) - moves).tocsr()[kept][:, kept]
    try:
        return splu(system.tocsc(), diag_pivot_thresh=0, options={"SymmetricMode": True}).solve
    except RuntimeError:
        raise PoiseError("endings are too rare to solve for: use a lower discount") from None


def restful(graph: Graph, ends: Floats) -> Flags:
    """The slots with which an agent can go on for ever at no cost."""
    return lasting(graph, (graph.model.rewards == 0) & (ends == 0))


def ending_policy(graph: Graph, ends: Floats, discount: float) -> Integers:
    """A policy that surely ends or comes to rest, wherever one can."""
    rests = restful(graph, ends)
    arrivals = np.maximum(ends, rests)
    nearest = heading(graph, np.ones(ends.shape, bool), arrivals, arrivals)
    if discount == 1 and not (can := nearest.any(axis=1)).all():
        raise UnboundedError.at(int(can.argmin()))
    policy = np.where(nearest.any(axis=1), nearest.argmax(axis=1), graph.model.rewards.argmax(1))
    return np.where(rests.any(axis=1), REST, policy)


def policy_iteration(
    graph: Graph, ends: Floats, discount: float, first: Integers | None = None
) -> Floats:
    """Howard (1960), from this policy or from one that ends."""
    return last(improvements(graph, ends, discount, first))[0]


def last(items: Iterable[Item]) -> Item:
    return deque(items, 1)[0]


def improvements(
    graph: Graph, ends: Floats, discount: float, first: Integers | None
) -> Iterator[tuple[Floats, Integers]]:
    if discount == 1:
        _refuse_gainful_loops(graph, ends)
    policy = ending_policy(graph, ends, discount)
    can_rest = policy == REST
    if first is not None:  # undiscounted, a policy that never ends has no value to improve on
        taken = as_chances(first, ends.shape[1]) > 0
        ending = depths(graph, (taken & (ends > 0)).any(axis=1), taken)[0] != UNREACHED
        legal = (taken & graph.model.legal).any(axis=1)
        policy = np.where(legal & (ending | (discount < 1)), first, policy)
    return _improved(graph, ends, discount, policy, can_rest, np.ones(ends.shape, bool))


def _improved(
    graph: Graph, ends: Floats, discount: float, policy: Integers, can_rest: Flags, allowed: Flags
) -> Iterator[tuple[Floats, Integers]]:
    """An action is replaced only by one that is surely better, so ties cannot make this cycle."""
    seen = set()
    while True:
        values = policy_values(graph, ends, as_chances(policy, ends.shape[1]), discount)
        yield values, policy
        gains, doubts = advantages(graph.model, ends, values, discount)
        sure = np.where(allowed, gains - doubts, -np.inf)
        rests = can_rest & (-values > sure.max(axis=1))
        better = np.where(rests, -values, sure.max(axis=1)) > 0
        seen.add(sha256(policy.tobytes()).digest())
        policy = np.where(better, np.where(rests, REST, sure.argmax(axis=1)), policy)
        if sha256(policy.tobytes()).digest() in seen:
            return


def _refuse_gainful_loops(graph: Graph, ends: Floats) -> None:
    """Look for them apart from the endings, and one scale of rewards at a time: beside a value of
    1e12, a loop that gains 1e-12 would go unseen."""
    rewards, everywhere = graph.model.rewards, np.ones(len(ends), bool)
    loops = lasting(graph, (ends == 0) & graph.model.legal)
    while (loops & (rewards > 0)).any():
        last(_improved(graph, ends, 1.0, np.full(len(ends), REST), everywhere, loops))
        loops = lasting(graph, loops & (abs(rewards) < 1e-4 * abs(rewards[loops]).max()))


def lower_bound(graph: Graph, ends: Floats, discount: float) -> Floats:
    """Values that some policy reaches. Rising from them, value iteration cannot end too high."""
    rewards = graph.model.rewards
    if discount == 1 and (lasting(graph, (ends == 0) & graph.model.legal) & (rewards > 0)).any():
        return policy_iteration(graph, ends, discount)  # which tells if that loop gains for ever
    if (worst := float(rewards.max(axis=1).min())) >= 0:
        return np.zeros(len(rewards))
    if discount < 1:
        return np.where(lasting(graph, rewards >= 0).any(axis=1), 0, worst / (1 - discount))
    policy = ending_policy(graph, ends, discount)
    return policy_values(graph, ends, as_chances(policy, ends.shape[1]), discount)
