"""Exact expectations within a step limit: the best possible, and a given policy's."""

import numpy as np

from poise.compile import Flags, Floats, Integers, Kernel, inline
from poise.compile.waiting import abandonable
from poise.planners.graph import Graph
from poise.planners.model import DecisionProcess, Goal, Model, batches

NEGLIGIBLE = 1e-15
STEADY = 1e-12  # of what a step adds
TINY = 1e-290  # arithmetic on much smaller numbers is slow


def best_within(graph: Graph, rewards: Floats, steps: int, last: Floats) -> Floats:
    """Each state's best expected sum of these rewards, for a policy that knows the time left.

    An episode that is cut off gets its state's `last` on top.
    """
    graph, states = graph._replace(model=graph.model._replace(rewards=rewards)), len(rewards)
    values, fresh, queued = last.copy(), np.empty(states), np.ones(states, bool)
    active, spare, count = np.arange(states), np.empty(states, int), states
    for batch in batches():
        induct = _induct.sized(min(batch / states + 1, steps) * graph.model.size)
        steps, count = induct(graph, values, fresh, active, spare, queued, count, steps, batch)
        if not (steps and count):
            break
    return values


@Kernel
def _induct(
    graph: Graph,
    values: Floats,
    fresh: Floats,
    active: Integers,
    changed: Integers,
    queued: Flags,
    count: int,
    steps: int,
    batch: int,
) -> tuple[int, int]:
    """Backward induction, on only those states whose successors have just changed.

    Once all values gain the same at every step, the steps that are left need only be counted.
    """
    model, work, gain = graph.model, 0, np.inf
    while steps and count and work < batch:
        steps, work, changes = steps - 1, work + count, 0
        for state in active[:count]:
            best, queued[state] = -np.inf, False
            for action in range(model.rewards.shape[1]):
                best = max(best, model.backup(values, 1.0, state, action))
            if abs(best - values[state]) > NEGLIGIBLE * min(abs(best), 1e308) + TINY:
                fresh[state], changed[changes] = best, state
                changes += 1
        count, low, high = 0, np.inf, -np.inf
        for state in changed[:changes]:
            low, high = (
                min(low, fresh[state] - values[state]),
                max(high, fresh[state] - values[state]),
            )
        doubt = max(high - low, abs(high - gain))
        if changes == len(values) and doubt <= STEADY * abs(high):
            for state in range(len(values)):
                values[state] = fresh[state] + steps * (low + high) / 2
            return 0, 0
        gain = high
        for state in changed[:changes]:
            values[state] = fresh[state]
            if count == len(values):  # all are queued already
                continue
            for slot in graph.slots[graph.first[state] : graph.first[state + 1]]:
                source = slot // model.rewards.shape[1]
                if not queued[source]:
                    queued[source], active[count] = True, source
                    count += 1
    return steps, count


def expectations(problem: DecisionProcess, goal: Goal, policies: Integers, steps: int) -> Floats:
    """For each row of actions, that policy's expected return, length and success."""
    states, sums = len(problem.starts), np.zeros((len(policies), 3))
    chances, occupied = np.zeros((3, states)), np.empty((2, states), int)
    expect = _expect.sized(len(policies) * steps * problem.model.size / problem.ends.shape[1])
    abandonable(lambda: expect(problem, goal, policies, steps, chances, occupied, sums))
    sums[:, 2] = sums[:, 2].clip(0, 1)
    return sums


@Kernel
def _expect(
    problem: DecisionProcess,
    goal: Goal,
    policies: Integers,
    steps: int,
    chances: Floats,
    occupied: Integers,
    sums: Floats,
) -> None:
    for row in range(len(policies)):
        count, largest = 0, 0.0
        for state in range(len(problem.starts)):
            chances[0, state], chances[1, state] = problem.starts[state], 0.0
            occupied[0, count] = state
            count += problem.starts[state] > 0
            largest = max(largest, abs(problem.model.rewards[state, policies[row, state]]))
        _flow(
            problem.model, goal, policies[row], chances, occupied, sums[row], steps, count, largest
        )


@inline
def _flow(
    model: Model,
    goal: Goal,
    policy: Integers,
    chances: Floats,
    occupied: Integers,
    sums: Floats,
    steps: int,
    count: int,
    largest: float,
) -> None:
    """Carry the chance of being in each state forward, between two alternating rows.

    A chance is dropped once even the largest reward could not make it count beside those so far.
    Now and then a third row keeps them for a step: if they stay the same, so does every later step.
    """
    step, paid = 0, 0.0
    while step < steps and count:
        now, then, reached = step % 2, 1 - step % 2, 0
        least = NEGLIGIBLE**1.3 * (min(paid / largest, 1.0) if largest else 1.0) + TINY
        looking, gain, mass = step % 32 == 31, 0.0, 0.0
        for state in occupied[now, : count if looking else 0]:
            chances[2, state] = chances[now, state]
        for state in occupied[now, :count]:
            chance, chances[now, state], action = chances[now, state], 0.0, policy[state]
            paid += chance * abs(model.rewards[state, action])
            gain, mass = gain + chance * model.rewards[state, action], mass + chance
            sums[2] += chance * goal.wins[state, action]
            for outcome in model.row(state, action):
                target, share = model.targets[outcome], chance * model.chances[outcome]
                if share > least:
                    if chances[then, target] == 0:
                        occupied[then, reached] = target
                        reached += 1
                    chances[then, target] += share
        sums[0], sums[1] = sums[0] + gain, sums[1] + mass
        step, steady = step + 1, looking and reached == count
        for state in occupied[then, : reached if steady else 0]:
            steady &= (
                abs(chances[then, state] - chances[2, state]) <= NEGLIGIBLE * 10 * chances[2, state]
            )
        for state in occupied[now, : count if looking else 0]:
            chances[2, state] = 0.0
        count = reached
        if steady:
            sums[0] += (steps - step) * gain
            sums[1] += (steps - step) * mass
            break
    for state in occupied[step % 2, :count]:
        sums[2] += chances[step % 2, state] * goal.states[state]
