import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import poise
from poise.domains.finite.solution import METHODS
from poise.envs.alias import CERTAIN, alias_of
from poise.planners.relative_iteration import relative_iteration

methods = pytest.mark.parametrize("method", METHODS)


def random_mdp(seed, states, actions, terminal=False):
    """Sparse rows and rewards of both signs. Every action can reach the terminal state, if any."""
    generator = np.random.default_rng(seed)
    shape = actions, states, states
    transitions = generator.random(shape) * (generator.random(shape) < 0.5)
    transitions[:, np.arange(states), generator.integers(states, size=states)] += 0.3
    rewards = generator.normal(size=(states, actions))
    if terminal:
        transitions[:, :, -1] += 0.1
        transitions[:, -1], rewards[-1] = np.eye(states)[-1], 0
    return transitions / transitions.sum(axis=2, keepdims=True), rewards


def linear_solve(transitions, rewards, policy, discount):
    states = np.arange(len(rewards) - (discount == 1))  # without the terminal state
    matrix = transitions[policy, np.arange(len(rewards))][states][:, states]
    values = np.linalg.solve(
        np.eye(len(states)) - discount * matrix, rewards[states, policy[states]]
    )
    return np.r_[values, [0] * (discount == 1)]


@given(
    st.integers(0, 10**6), st.integers(2, 5), st.integers(1, 3), st.sampled_from([0, 0.5, 0.99, 1])
)
def test_the_solvers_agree_with_the_best_of_all_linear_solves(seed, states, actions, discount):
    arrays = random_mdp(seed, states, actions, terminal=discount == 1)
    every = np.array(list(itertools.product(range(actions), repeat=states)))
    worths = np.array([linear_solve(*arrays, policy, discount) for policy in every])
    mdp = poise.MDP(*arrays)
    assert poise.policy_values(mdp, every[-1], discount=discount) == pytest.approx(worths[-1])
    for method in METHODS:
        solution = poise.solve(mdp, discount=discount, method=method)
        assert solution.values == pytest.approx(worths.max(axis=0), rel=1e-7, abs=1e-7)
        assert linear_solve(*arrays, solution.policy, discount) == pytest.approx(worths.max(axis=0))


@given(st.integers(0, 10**6), st.integers(1, 30))
def test_step_limited_values_agree_with_dense_recursion(seed, steps):
    transitions, rewards = random_mdp(seed, 6, 3, terminal=True)
    solution = poise.solve(poise.MDP(transitions, rewards, np.r_[[0.2] * 5, 0]), max_steps=steps)
    best, own, here = np.zeros(6), np.zeros(6), np.arange(6)
    for _ in range(steps):
        best = (rewards + (transitions @ best).T).max(axis=1)
        own = (rewards + (transitions @ own).T)[here, solution.policy]
    assert solution.best_return == pytest.approx(best[:5].mean())
    assert solution.score[0] == pytest.approx(own[:5].mean())


LEARNERS = ["q-learning", "sarsa", "expected-sarsa", "double-q", "monte-carlo", "dyna-q"]


@pytest.mark.parametrize("algo", [*LEARNERS, "prioritized-sweeping"])
@settings(max_examples=8)
@given(st.integers(0, 10**6))
@pytest.mark.long
def test_each_learner_approaches_the_optimum(algo, seed):
    mdp = poise.MDP(*random_mdp(seed, 6, 3, terminal=True), start=np.r_[[0.2] * 5, 0])
    run = poise.train(mdp, algo=algo, discount=0.7, steps=400_000)
    solution = poise.solve(mdp, discount=0.7)
    worth = poise.policy_values(mdp, run.q[0].argmax(axis=1), discount=0.7)
    assert worth == pytest.approx(solution.values, abs=0.1)
    assert run.q[0, :5].max(axis=1) == pytest.approx(solution.values[:5], abs=0.15)


@methods
@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix, sparse.coo_array, list])
def test_the_two_state_example(method, form):
    transitions = [form([[0.5, 0.5], [0.8, 0.2]]), form([[0, 1], [0.1, 0.9]])]
    solution = poise.solve(poise.MDP(transitions, [[5, 10], [-1, 2]]), discount=0.99, method=method)
    assert solution.values == pytest.approx([392.299107, 386.160714], abs=1e-6)


def test_policy_iteration_from_a_policy_that_never_ends():
    corridor = poise.Maze("S..G", step_reward=-1, goal_reward=0)
    solution = poise.solve(corridor, discount=1, method="policy-iteration", policy=[2] * 4)
    assert solution.values.tolist() == [-3, -2, -1, 0]
    with pytest.raises(poise.PoiseError, match="unbounded"):
        poise.policy_values(corridor, [2] * 4, discount=1)


@methods
def test_ties_do_not_make_a_solver_cycle(method):
    grid = poise.Maze("S..\n...\n..G", step_reward=-1, goal_reward=0)
    assert poise.solve(grid, discount=1, method=method).value == pytest.approx(-4)


@methods
def test_constant_rewards(method):
    def values(reward, discount):
        mdp = poise.MDP([[[0.5, 0.5], [0.5, 0.5]]] * 2, np.full((2, 2), reward))
        return poise.solve(mdp, discount=discount, method=method).values

    assert values(0, 0.9).tolist() == values(0, 1).tolist() == [0, 0]
    assert values(1, 0.9) == pytest.approx([10, 10])
    for reward in (1, -1):
        with pytest.raises(poise.PoiseError, match="the return is unbounded"):
            values(reward, 1)


@methods
@pytest.mark.parametrize(("loop", "value"), [(0, 0), (-1, -1), (1, None)])
def test_an_undiscounted_loop_beside_an_exit(method, loop, value):
    """State 0 may loop, or take +1 and then -2 on its way out."""
    transitions = [np.eye(3)[[0, 2, 2]], np.eye(3)[[1, 2, 2]]]
    mdp = poise.MDP(transitions, [[loop, 1], [-2, -2], [0, 0]])
    if value is None:
        with pytest.raises(poise.PoiseError, match="unbounded"):
            poise.solve(mdp, discount=1, method=method)
    else:
        assert poise.solve(mdp, discount=1, method=method).value == value


@pytest.mark.parametrize(
    "given", [{}, {"discount": 0.5}, {"discount": 1}, {"step_reward": -1, "discount": 0.9}]
)
def test_a_long_path_is_not_flattened(given):
    solution = poise.solve(poise.Maze("G" + "." * 2999 + "S"), **given)
    assert solution.score[1:] == (3000, 1)


def test_a_long_path_is_learned():
    assert poise.evaluate(poise.train(poise.Maze("G" + "." * 2999 + "S"))).scores == [
        (100, 3000, 1)
    ]


def test_the_far_corner_of_a_large_slippery_grid():
    side = 1000
    grid = poise.Maze("\n".join(["." * side] * side), format="hash", start=(0, 0), goal=(999, 999))
    solution = poise.solve(grid, slip=2 / 3, goal_reward=1, discount=0.99)
    assert solution.value == pytest.approx(1.08478e-25, rel=1e-5, abs=0)
    assert solution.policy[0] in (1, 3)


def test_the_solve_command(command):
    facts = json.loads(command("solve maze --json").out)
    assert (facts["return"], facts["length"], facts["value"]) == (100, 6, pytest.approx(59.049))
    Path("icy.txt").write_text("A x o\n     ")
    out = command("solve icy.txt --set slip=0.2").out
    assert "traps that never vanish" in out
    assert "exactly" not in out


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        (([[[0.5, 0.4], [0, 1]]], [[0], [0]]), "action 0 in state 0 sum to 0.9"),
        (([[[1.5, -0.5], [0, 1]]], [[0], [0]]), "negative"),
        (([[[np.nan, 1], [0, 1]]], [[0], [0]]), "sum to nan"),
        (([np.eye(2)], [[0], [np.inf]]), "not a finite number"),
        (([np.eye(2)], [[0, 0]]), "must be 2 numbers, 2 x 1, or 1 x 2 x 2"),
        (([np.eye(3)], [[0], [0]]), "for 3 states"),
        (([np.eye(2)], [[0], [0, 1]]), "rectangular"),
        (([np.eye(2)], [[0], [0]], 2), "start must be"),
    ],
)
def test_a_bad_mdp_is_refused(arrays, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.MDP(*arrays)


def test_a_run_on_an_mdp_is_stored_whole():
    run = poise.train(poise.MDP(*random_mdp(0, 5, 3, terminal=True)), steps=1000, seeds=4)
    assert poise.evaluate(run.save()).scores[0] == pytest.approx(poise.evaluate(run).scores[0])


@given(
    st.lists(
        st.lists(st.floats(0, 1), min_size=1, max_size=9).filter(lambda w: sum(w) > 0.01),
        min_size=1,
    )
)
def test_an_alias_table_keeps_every_chance(weights):
    sizes = np.array(list(map(len, weights)))
    chances = np.concatenate([np.divide(row, sum(row)) for row in weights])
    table = alias_of(np.r_[0, sizes.cumsum()], chances)
    kept = table.items[:, 0] / CERTAIN
    assert (kept + np.bincount(table.items[:, 1], 1 - kept, len(kept))) / sizes.repeat(
        sizes
    ) == pytest.approx(chances, abs=1e-9)


def scattered(states, ending):
    """Three outcomes of each of three actions, anywhere; and perhaps a terminal last state."""
    rng = np.random.default_rng(states)
    moves = np.zeros((3, states, states))
    np.put_along_axis(
        moves, rng.integers(states, size=(3, states, 3)), rng.random((3, states, 3)), 2
    )
    rewards = rng.normal(size=(states, 3)) * (rng.random((states, 1)) < 0.5)
    if ending:
        moves[:, -1], rewards[-1] = np.eye(states)[-1], 0
    return moves / moves.sum(axis=2, keepdims=True), rewards


@pytest.mark.parametrize("ending", [False, True])
@pytest.mark.parametrize("discount", [0.5, 0.9, 0.999])
def test_a_problem_that_mixes_is_solved_by_shifting(discount, ending):
    moves, rewards = scattered(300, ending)
    model, _, ends, _ = poise.MDP(moves, rewards).problem
    values = relative_iteration(model, ends, discount, 1e-9 * (1 - discount))
    policy, states = (rewards.T + discount * moves @ values).argmax(axis=0), np.arange(300)
    exact = np.linalg.solve(np.eye(300) - discount * moves[policy, states], rewards[states, policy])
    assert values == pytest.approx(exact, rel=1e-8, abs=1e-8)


def test_shifting_gives_up_on_a_grid():
    model, _, ends, _ = poise.Maze(poise.generate(41, 41), slip=0.2).model.problem
    assert relative_iteration(model, ends, 0.99, 1e-11) is None


@pytest.mark.parametrize("ending", [False, True])
def test_steps_that_are_only_counted_give_the_same_returns(ending):
    moves, rewards = scattered(40, ending)
    solution = poise.solve(poise.MDP(moves, rewards), max_steps=3000)
    best = own = np.zeros(40)
    for _ in range(3000):
        best = (rewards.T + moves @ best).max(axis=0)
        own = (rewards.T + moves @ own)[solution.policy, np.arange(40)]
    assert (solution.best_return, solution.score[0]) == pytest.approx((best[0], own[0]), rel=1e-10)
    assert ending or poise.solve(solution.task, max_steps=10**9).score[1] == pytest.approx(1e9)
