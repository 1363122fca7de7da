"""The exact solver beside the fastest method of QuantEcon and mdpsolver, on one core.

The task is an open grid on ice: a move goes as meant, or to either side, a third of the time
each, and entering the far corner pays 1. No side's time includes building its model. The peers
are asked for an error of 1e-6, which is looser than Poise's 1e-6 of each value. The fastest on the
small grid goes on to the large one.
"""

from harness import in_turns, seconds  # isort: skip

from functools import partial

import numpy as np
from scipy import sparse

import poise

DISCOUNT, ERROR = 0.99, 1e-6


def ice(side):
    """A sparse matrix for each action, and the rewards."""
    row, column = np.divmod(np.arange(side**2, dtype=np.int32), side)
    moves = [
        (row + down).clip(0, side - 1) * side + (column + right).clip(0, side - 1)
        for down, right in ((0, -1), (1, 0), (0, 1), (-1, 0))
    ]
    matrices, rewards, goal = [], np.zeros((side**2, 4)), side**2 - 1
    for action in range(4):
        targets = np.stack([moves[(action + turn) % 4] for turn in (-1, 0, 1)], axis=1)
        rewards[:goal, action], targets[goal] = (targets[:goal] == goal).mean(axis=1), goal
        rows = np.arange(0, targets.size + 1, 3, dtype=np.int32)
        matrices.append(sparse.csr_matrix((np.full(targets.size, 1 / 3), targets.ravel(), rows)))
        matrices[-1].sum_duplicates()
    return matrices, rewards


def quantecon(method, sweeps, matrices, rewards):
    from quantecon.markov import DiscreteDP

    states, actions = np.divmod(np.arange(rewards.size), 4)
    stacked = sparse.vstack(matrices, format="csr")[actions * len(rewards) + states]
    problem = DiscreteDP(rewards.ravel(), stacked, DISCOUNT, states, actions)
    return lambda: problem.solve(method, epsilon=ERROR, max_iter=10**4, k=sweeps).v


def mdpsolver(update, sweeps, matrices, rewards):
    from mdpsolver import model

    task, lists = model(), [matrix.tolil() for matrix in matrices]
    chances, targets = (
        list(map(list, zip(*(getattr(each, name) for each in lists), strict=True)))
        for name in ("data", "rows")
    )
    task.mdp(DISCOUNT, rewards.tolist(), tranMatProbs=chances, tranMatColumns=targets)
    cold = {"initPolicy": [0] * len(rewards), "initValueVector": [0.0] * len(rewards)}

    def solve():
        task.solve("mpi", ERROR, update=update, parIterLim=sweeps, parallel=False, **cold)
        return task.getValueVector()

    return solve


def ours(matrices, rewards):
    problem = poise.MDP(matrices, rewards)
    return lambda: poise.solve(problem, discount=DISCOUNT).values


PEERS = {
    "QuantEcon's value iteration": partial(quantecon, "vi", 0),
    **{f"QuantEcon's MPI, {k} sweeps": partial(quantecon, "mpi", k) for k in (5, 20, 50)},
    **{
        f"mdpsolver's MPI, {update}, {k} sweeps": partial(mdpsolver, update, k)
        for update in ("standard", "gs")
        for k in (5, 20, 50)
    },
}


def compare(side, peers, rounds):
    """Returns the peers' names, the fastest first."""
    problem, found = ice(side), {}

    def timed(name, build):
        build(*ice(30))()  # compiles
        solve = build(*problem)
        return lambda: seconds(lambda: found.update({name: np.array(solve())}))

    sides = {"Poise": ours} | {name: PEERS[name] for name in peers}
    medians = in_turns(*map(timed, sides, sides.values()), rounds=rounds)
    times = dict(zip(sides, medians, strict=True))
    for name, time in times.items():
        gap = abs(found[name] - found["Poise"]).max()
        print(f"{side} x {side}, {name}: {time:.3g} s, {time / medians[0]:.1f} x; off by {gap:.0e}")
    return sorted(peers, key=times.get)


def solver():
    compare(1000, compare(100, PEERS, rounds=5)[:1], rounds=1)
