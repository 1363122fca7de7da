"""The exact solver beside QuantEcon's value iteration, on one core.

The task is an open grid on ice: a move goes as meant, or to either side, a third of the time
each, and entering the far corner pays 1. Both solvers get it as plain sparse matrices.
"""

from harness import in_turns, seconds  # isort: skip

import numpy as np
from scipy import sparse

import poise

DISCOUNT = 0.99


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


def quantecon_solver(matrices, rewards):
    from quantecon.markov import DiscreteDP

    states, actions = np.divmod(np.arange(rewards.size), 4)
    stacked = sparse.vstack(matrices, format="csr")[actions * len(rewards) + states]
    problem = DiscreteDP(rewards.ravel(), stacked, DISCOUNT, states, actions)
    return lambda: problem.solve("vi", epsilon=1e-8, max_iter=10**5).v


def poise_solver(matrices, rewards):
    problem = poise.MDP(matrices, rewards)
    return lambda: poise.solve(problem, discount=DISCOUNT).values


def compare(side):
    corners = {}

    def timed(build):
        build(*ice(4))()  # compiles
        solve = build(*ice(side))
        return lambda: seconds(lambda: corners.update({build: solve()[0]}))

    ours, theirs = in_turns(
        timed(poise_solver), timed(quantecon_solver), rounds=9 if side < 500 else 1
    )
    print(f"{side} x {side}: Poise {ours:.3g} s, QuantEcon {theirs:.3g} s: {theirs / ours:.1f} x")
    print("  the far corner is worth {:.6g} and {:.6g}".format(*corners.values()))


def solver():
    compare(100)
    compare(1000)
