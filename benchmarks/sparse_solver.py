"""The exact solver on random sparse MDPs, beside the fastest method of each peer, on one core.

Each of 5 actions has 8 outcomes. No side's time includes building its model. The peers are asked
for the error that Poise allows itself, 1e-9 of a value, and the error that each reaches is shown.
"""

from harness import in_turns, seconds  # isort: skip

import numpy as np
from scipy import sparse as sp

import poise

ACTIONS, OUTCOMES = 5, 8


def random_mdp(states):
    """The targets and chances, as states x actions x outcomes, and the rewards."""
    rng, shape = np.random.default_rng(states), (states, ACTIONS, OUTCOMES)
    gaps = rng.integers(1, states // OUTCOMES, shape).cumsum(axis=2)  # so that none repeats
    targets = np.sort((gaps + rng.integers(states, size=(*shape[:2], 1))) % states, axis=2)
    chances = rng.random(shape)
    return targets, chances / chances.sum(axis=2, keepdims=True), rng.random(shape[:2])


def matrix(targets, chances, states):
    rows = np.arange(0, targets.size + 1, OUTCOMES, dtype=np.int32)
    columns = targets.ravel().astype(np.int32)
    return sp.csr_matrix((chances.ravel(), columns, rows), (len(rows) - 1, states))


def ours(targets, chances, rewards, discount):
    matrices = [matrix(targets[:, a], chances[:, a], len(rewards)) for a in range(ACTIONS)]
    task = poise.MDP(matrices, rewards)
    return lambda: poise.solve(task, discount=discount).values


def quantecon(targets, chances, rewards, discount):
    from quantecon.markov import DiscreteDP

    pairs = np.divmod(np.arange(rewards.size), ACTIONS)
    task = DiscreteDP(rewards.ravel(), matrix(targets, chances, len(rewards)), discount, *pairs)
    return lambda: task.solve("mpi", epsilon=1e-9 / (1 - discount), k=5).v


def mdpsolver(targets, chances, rewards, discount):
    from mdpsolver import model

    task = model()
    rows = {"tranMatProbs": chances.tolist(), "tranMatColumns": targets.tolist()}
    task.mdp(discount=discount, rewards=rewards.tolist(), **rows)
    cold = {"initPolicy": rewards.argmax(axis=1).tolist(), "initValueVector": [0.0] * len(rewards)}

    def solve():
        task.solve("mpi", 1e-9 / (1 - discount), parIterLim=5, parallel=False, **cold)
        return task.getValueVector()

    return solve


def compare(states, discount):
    problem, errors = random_mdp(states), {}
    targets, chances, rewards = problem

    def timed(build):
        solve = build(*problem, discount)
        values = np.array(solve())  # compiles
        best = (rewards + discount * (chances * values[targets]).sum(axis=2)).max(axis=1)
        errors[build.__name__] = abs(best - values).max() / (1 - discount) / values.max()
        return lambda: seconds(solve)

    sides = [timed(build) for build in (ours, quantecon, mdpsolver)]
    times = in_turns(*sides, rounds=9 if states < 10**6 else 3)
    shown = (
        f"{name} {t:.3g} s ({errors[name]:.0e})" for name, t in zip(errors, times, strict=True)
    )
    print(f"{states:,} at {discount}: {', '.join(shown)}: {min(times[1:]) / times[0]:.1f} x")


def sparse():
    for states in (10**4, 10**5, 10**6):
        for discount in (0.9, 0.999):
            compare(states, discount)
