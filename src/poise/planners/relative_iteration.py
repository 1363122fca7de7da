"""Value iteration for problems that soon forget where they began, at any discount.

There, all that is slow to converge is a constant that every value shares. So each sweep ends with
a shift that removes the mean change (MacQueen, 1966; Porteus, 1971). A state's other actions are
looked at again only once the values have drifted enough to close its action gap (Hastings, 1976).
"""

from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poise.compile import Floats, Integers, Kernel, inline, part
from poise.compile.numbers import clipped, fused, unsigned
from poise.planners.model import Model

ROUND = 5  # sweeps, of which only the first may change the policy
FEWEST_SWEEPS = 150  # that are worth spending


@part
class Policy(NamedTuple):
    """Each state's chosen row, packed together, with room for its longest."""

    first: Integers
    actions: NDArray[np.int32]  # or -1
    targets: NDArray[np.uint32]
    weights: Floats  # discounted chances, and 0 in the room that is left
    rewards: Floats
    onward: Floats  # the sum of the weights
    due: Floats  # the drift at which another action could be the best

    def row(self, state: int) -> range:
        return range(
            unsigned(self.first[unsigned(state)]), unsigned(self.first[unsigned(state + 1)])
        )


def relative_iteration(
    model: Model, ends: Floats, discount: float, tolerance: float
) -> Floats | None:
    """Values that a sweep changes by less than this share of their terms; or None as soon as it
    shows that the problem mixes too slowly."""
    states = len(ends)
    first, (values, fresh, anchor) = np.zeros(states + 1, int), np.empty((3, states))
    _begin(model, first, values)
    rows = np.empty(first[-1], np.uint32), np.empty(first[-1])
    policy = Policy(first, np.full(states, -1, np.int32), *rows, *np.zeros((3, states)))
    ending, drift, before = bool(ends.any()), 0.0, inf
    most = int(np.clip(2 / (1 - discount), FEWEST_SWEEPS, 10**4)) // ROUND
    for number in range(most):
        worst = _improve(model, policy, values, fresh, discount, drift)
        if worst <= tolerance:
            return values
        pace = worst / before if number > 1 else 0.0
        if not (worst < inf and pace < 1 and worst * pace ** (most - number) <= tolerance):
            break
        before, anchor[:] = worst, values
        _evaluate(policy, values, fresh)
        anchor -= values
        low, high = float(anchor.min()), float(anchor.max())
        drift += max(high, 0) - min(low, 0) if ending else high - low
    return None


@Kernel
def _begin(model: Model, first: Integers, values: Floats) -> None:
    """Make room for each state's row, and value it at its best reward."""
    for state in range(len(values)):
        room, best = 0, -inf
        for action in range(model.rewards.shape[1]):
            room = max(room, len(model.row(state, action)))
            best = max(best, model.rewards[state, action])
        first[state + 1], values[state] = first[state] + room, best


@Kernel
def _improve(
    model: Model, policy: Policy, values: Floats, fresh: Floats, discount: float, drift: float
) -> float:
    """A greedy sweep, and its largest change beside the terms."""
    worst = 0.0
    for state in range(len(values)):
        if policy.due[state] <= drift:
            _choose(model, policy, values, discount, drift, state)
        value = policy.rewards[state]
        size = abs(value) + 1e-290
        for at in policy.row(state):
            term = policy.weights[at] * values[policy.targets[at]]
            value, size = value + term, size + abs(term)
        fresh[state] = value
        if not abs(value - values[state]) <= worst * size:
            worst = abs(value - values[state]) / size if size < inf else inf
    return worst


@inline
def _choose(
    model: Model, policy: Policy, values: Floats, discount: float, drift: float, state: int
) -> None:
    best, most, second = 0, -inf, -inf
    for action in range(model.rewards.shape[1]):
        value = model.backup(values, discount, state, action)
        best = max(best, action * int(value > most))
        second = clipped(value, second, most)
        most = value if value > most else most
    policy.due[unsigned(state)] = drift + (most - second)
    if best != policy.actions[unsigned(state)]:
        _pack(model, policy, discount, state, best)


@inline
def _pack(model: Model, policy: Policy, discount: float, state: int, action: int) -> None:
    at, onward = policy.first[unsigned(state)], 0.0
    for outcome in model.row(state, action):
        weight = discount * model.chances[outcome]
        policy.targets[unsigned(at)], policy.weights[unsigned(at)] = model.targets[outcome], weight
        at, onward = at + 1, onward + weight
    for spare in range(at, policy.first[state + 1]):
        policy.targets[spare], policy.weights[spare] = state, 0.0
    policy.rewards[state], policy.onward[state] = model.rewards[state, action], onward
    policy.actions[state] = action


@Kernel
def _evaluate(policy: Policy, values: Floats, fresh: Floats) -> None:
    """Sweeps of the policy alone. Each is taken as if it had begun from values that were all
    shifted alike, by as much as makes its changes sum to 0."""
    change = leak = 0.0
    for state in range(len(values)):
        change, leak = change + (fresh[state] - values[state]), leak + (1 - policy.onward[state])
    for sweep in range(ROUND):
        shift, change = change / leak, 0.0
        for state in range(len(values)):
            values[state] = fused(policy.onward[state], shift, fresh[state])
        for state in range(len(values) if sweep < ROUND - 1 else 0):
            value = policy.rewards[state]
            for at in policy.row(state):
                value = fused(policy.weights[at], values[policy.targets[at]], value)
            fresh[state], change = value, change + (value - values[state])
