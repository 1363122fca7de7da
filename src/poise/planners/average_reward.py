"""The best average reward of a task that never ends (Puterman, 1994, chapters 8 and 9).

A state's gain is its long-run mean reward, and its bias what it earns over that on the way there.
"""

from typing import Any

import numpy as np

from poise.compile import Floats, Integers
from poise.planners.model import Model
from poise.planners.policies import action_values, finite

SWEEPS = 1000
LAZY = 0.1  # a sweep keeps this share of the old values, or a periodic task would never settle
TIE = 1e-11  # of the largest value


def optimal_gains(model: Model, live: Integers) -> tuple[Floats, Floats]:
    """Each state's gain and bias. Those of the states that are not live are 0."""
    part = _restricted(model, live)
    gains, bias, settled = _relative_iteration(part)
    policy = action_values(part, bias, 1.0).argmax(axis=1)
    while not settled:  # it mixes slowly, or states differ in their gains
        gains, bias = _evaluated(part, policy)
        q, rows = differential_values(part, gains, bias), np.arange(len(live))
        better = q.max(axis=1) > q[rows, policy] + TIE * _size(part, bias)
        stranded = q[rows, policy] == -np.inf  # gains come first
        better = stranded if stranded.any() else better
        policy, settled = np.where(better, q.argmax(axis=1), policy), not better.any()
    whole = np.zeros((2, len(model.rewards)))
    whole[:, live] = finite(gains), finite(bias)
    return whole[0], whole[1]


def policy_gains(model: Model, live: Integers, policy: Integers) -> Floats:
    gains = np.zeros(len(policy))
    gains[live] = _evaluated(_restricted(model, live), policy[live])[0]
    return gains


def differential_values(model: Model, gains: Floats, bias: Floats) -> Floats:
    """States x actions. One that gives up some gain for good is worth -inf."""
    ahead = action_values(model._replace(rewards=np.where(model.legal, 0.0, -np.inf)), gains, 1.0)
    worse = ahead < ahead.max(axis=1, keepdims=True) - TIE * _size(model, gains)
    return np.where(worse, -np.inf, action_values(model, bias, 1.0) - gains[:, None])


def _size(model: Model, values: Floats) -> float:
    """Of the rewards that a policy may take: a huge penalty is not among those."""
    return float(max(abs(model.rewards.max(axis=1)).max(), abs(values).max()))


def _relative_iteration(model: Model) -> tuple[Floats, Floats, bool]:
    """White (1963). The least and the most that a sweep adds are bounds on the gain."""
    bias = np.zeros(len(model.rewards))
    for _ in range(SWEEPS):
        change = action_values(model, bias, 1.0).max(axis=1) - bias
        if settled := bool(np.ptp(finite(change)) <= TIE / 10 * _size(model, bias)):
            break
        bias += (1 - LAZY) * (change - change[0])
    return np.full(len(bias), change.mean()), bias, settled


def _evaluated(model: Model, policy: Integers) -> tuple[Floats, Floats]:
    """Each closed class of states has one gain. The other states' follow from where they lead."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components
    from scipy.sparse.linalg import splu

    (states, actions), rows = model.rewards.shape, np.arange(len(policy))
    moves, rewards = _matrix(model)[rows * actions + policy], model.rewards[rows, policy]
    classes = connected_components(moves, connection="strong")[1]
    sources, targets = moves.nonzero()
    passing = np.isin(classes, classes[sources[classes[sources] != classes[targets]]])
    system, closed = sparse.eye_array(states, format="csr") - moves, np.flatnonzero(~passing)
    # The first state of a class has a bias of 0, so its column can stand for the gain.
    _, firsts, members = np.unique(classes[closed], return_index=True, return_inverse=True)
    others = np.isin(np.arange(len(closed)), firsts, invert=True)
    ones = np.ones(len(closed)), (np.arange(len(closed)), firsts[members])
    square = system[closed][:, closed] @ sparse.diags_array(others * 1.0)
    found = splu((square + sparse.csr_array(ones, square.shape)).tocsc()).solve(rewards[closed])
    gains, bias = np.zeros((2, states))
    gains[closed], bias[closed] = found[firsts[members]], found * others
    if passing.any():
        solve = splu(system[passing][:, passing].tocsc()).solve
        gains[passing] = solve(moves[passing] @ gains)
        bias[passing] = solve((rewards - gains)[passing] + moves[passing] @ bias)
    return gains, bias


def _matrix(model: Model) -> Any:
    from scipy import sparse

    shape = model.rewards.size, len(model.rewards)
    return sparse.csr_array((model.chances, model.targets.astype(int), model.first), shape)


def _restricted(model: Model, live: Integers) -> Model:
    """To these states, which lead only to each other."""
    actions = model.rewards.shape[1]
    part = _matrix(model)[(live[:, None] * actions + np.arange(actions)).ravel()][:, live]
    return Model(
        part.indptr.astype(int), part.indices.astype(np.uint32), part.data, model.rewards[live]
    )
