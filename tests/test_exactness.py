"""The solvers across scales, beside exact fractions."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import poise
from poise.domains.finite.solution import METHODS
from poise.planners import policies

methods = pytest.mark.parametrize("method", METHODS)


def reach(matrix):
    """Whether each state can lead to each, in no steps or more."""
    return np.linalg.matrix_power((matrix != 0) | np.eye(len(matrix), dtype=bool), len(matrix))


def solved(matrix, right):
    """Gauss and Jordan's elimination."""
    rows = np.column_stack([matrix, right])
    for n in range(len(rows)):
        pivot = next(row for row in range(n, len(rows)) if rows[row, n])
        rows[[n, pivot]] = rows[[pivot, n]]
        rows[n] = rows[n] / rows[n, n]
        rows -= np.outer(rows[:, n] * (np.arange(len(rows)) != n), rows[n])
    return rows[:, -1]


def worth(moves, rewards, discount):
    """A policy's values, and those of its rewards' sizes; None if it gains for ever."""
    count, leads = len(rewards), reach(moves)
    identity = np.eye(count, dtype=int) * Fraction(1)
    closed = (leads <= leads.T).all(axis=1) & (discount == 1)
    system = np.where(closed[:, None], identity, identity - discount * moves)
    values, sizes = (solved(system, np.where(closed, 0, r)) for r in (rewards, abs(rewards)))
    for state in np.flatnonzero(closed & (leads & (rewards != 0)).any(axis=1)):
        loop = np.flatnonzero(leads[state])
        balance = (identity - moves)[np.ix_(loop, loop)].T
        balance[0] = Fraction(1)
        gain = solved(balance, identity[0, : len(loop)]) @ rewards[loop]
        if gain > 0:
            return None
        values[leads[:, state]] = -np.inf
    return values, sizes


@st.composite
def mdps(draw):
    """Chances are eighths, which floats hold exactly. A few rewards are shared, to make ties."""
    states, actions = draw(st.integers(2, 4)), draw(st.integers(1, 3))
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    sizes = generator.choice([1, 2, 3, 7], 3) * 10.0 ** generator.integers(-12, 12, 3)
    rewards = generator.choice([0, 0, *sizes[:1], *-sizes, *sizes[1:2]], (states + 1, actions))
    moves = np.zeros((actions, states + 1, states + 1))
    for row in moves.reshape(-1, states + 1):
        shares = [[1], [1], [0.5, 0.5], [0.125, 0.875]][generator.integers(4)]
        np.add.at(row, generator.integers(states + 1, size=len(shares)), shares)
    moves[:, -1], rewards[-1] = np.eye(states + 1)[-1], 0
    return moves, rewards, draw(st.sampled_from([0, 0.5, 0.9, 0.999, 1 - 2**-20, 1, 1]))


@settings(max_examples=200)
@given(mdps())
def test_every_solver_agrees_with_exact_fractions(drawn):
    moves, rewards, discount = drawn
    exact, here = np.vectorize(Fraction, otypes=[object]), np.arange(len(rewards))
    every = [[*rest, 0] for rest in product(range(len(moves)), repeat=len(rewards) - 1)]

    def worth_of(policy):
        return worth(exact(moves[policy, here]), exact(rewards[here, policy]), Fraction(discount))

    worths = list(map(worth_of, every))
    if None not in worths:
        values, sizes = np.array(worths).swapaxes(0, 1)
        best, slack = values.max(axis=0), 1e-8 * sizes[values.argmax(axis=0), here].astype(float)
    for method in METHODS:
        if None in worths or -np.inf in best:
            with pytest.raises(poise.PoiseError, match="unbounded"):
                poise.solve(poise.MDP(moves, rewards), discount=discount, method=method)
            continue
        solution = poise.solve(poise.MDP(moves, rewards), discount=discount, method=method)
        assert solution.exact
        assert (abs(solution.values - best.astype(float)) <= slack).all()
        own, own_sizes = worth_of(solution.q.argmax(axis=1))
        assert ((best - own).astype(float) <= slack + 1e-8 * own_sizes.astype(float)).all()


@methods
@pytest.mark.parametrize(("penalty", "scale"), [(-1e12, 1), (-1e308, 1), (-1, 1e-13)])
def test_a_huge_penalty_on_one_action_changes_no_other(method, penalty, scale):
    rewards = [[scale, 0, penalty], [2 * scale, 0, penalty]]
    mdp = poise.MDP([np.eye(2), np.eye(2)[::-1], np.eye(2)], rewards)
    solution = poise.solve(mdp, discount=0.9, method=method)
    assert solution.values / scale == pytest.approx([18, 20])
    assert (solution.policy.tolist(), solution.exact) == ([1, 0], True)


@methods
@pytest.mark.parametrize(("reward", "discount"), [(1e308, 0.9), (-1e306, 0.999)])
def test_values_that_overflow_are_refused(method, reward, discount):
    mdp = poise.MDP([[[1]]], [[reward]])
    with pytest.raises(poise.PoiseError, match="overflow"):
        poise.solve(mdp, discount=discount, method=method)
    with pytest.raises(poise.PoiseError, match="overflow"):  # the sum within the step limit
        poise.solve(mdp, discount=0, method=method).as_dict()


def test_a_rare_ending_needs_no_other_method():
    mdp = poise.MDP([[[1 - 1e-12, 1e-12], [0, 1]]], [[1], [0]])
    assert poise.solve(mdp, discount=1).value == pytest.approx(1e12, rel=1e-9)


def test_a_remote_chance_of_a_huge_reward_counts():
    moves = np.zeros((1, 4, 4))
    moves[0, :, 3], moves[0, 0, 1], moves[0, 1, 2] = 1, 1e-11, 1e-11
    solution = poise.solve(poise.MDP(moves, [[1e-12], [0], [1e12], [0]]))
    assert [solution.score[0], solution.best_return] == pytest.approx([1.01e-10] * 2, 1e-9, 0)


def test_values_that_miss_bellmans_equation_are_not_called_exact(command, monkeypatch):
    line = "solve maze --method policy-iteration"
    assert "not exact" not in command(line).out
    values = poise.solve("maze").values * np.where(np.arange(45) == 10, 1.001, 1)
    monkeypatch.setattr(policies, "policy_iteration", lambda *_: values)
    assert "not exact: they miss Bellman's equation by 0.001" in command(line).out
    assert '"exact": false' in command(f"{line} --json").out
