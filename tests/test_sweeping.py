"""Planners that show their work, and the best average reward."""

import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from spying import MOVES, PAYS, RING

import poise


def test_each_sweep_is_synchronous_and_from_zero():
    values, history = np.zeros(5), poise.solve(RING, discount=0.9).history
    for k in range(6):
        q, solution = PAYS + 0.9 * (MOVES @ values).T, poise.solve(RING, discount=0.9, iterations=k)
        assert solution.values == pytest.approx(values) == history[k].values
        assert solution.policy.tolist() == q.argmax(axis=1).tolist() == history[k].policy.tolist()
        assert not solution.exact
        values = q.max(axis=1)
    assert history[-1].values == pytest.approx(poise.solve(RING, discount=0.9).values, rel=1e-6)


def test_each_improvement_is_greedy_for_the_exact_values_before_it():
    options = {"discount": 0.9, "method": "policy-iteration", "policy": [0] * 5}
    policy, history = np.zeros(5, int), poise.solve(RING, **options).history
    for k, stage in enumerate(history):
        values = np.linalg.solve(np.eye(5) - 0.9 * MOVES[policy, range(5)], PAYS[range(5), policy])
        solution = poise.solve(RING, iterations=k, **options)
        assert stage.policy.tolist() == policy.tolist() == solution.policy.tolist()
        assert stage.values == pytest.approx(values) == solution.values
        policy = (PAYS + 0.9 * (MOVES @ values).T).argmax(axis=1)
    assert (len(history) > 1, policy.tolist()) == (True, stage.policy.tolist())


@pytest.mark.parametrize(
    ("k", "value", "said"), [(5, 0, "are not yet"), (50, 59.049, "have settled")]
)
def test_the_command_says_whether_the_sweeps_have_settled(command, k, value, said):
    out = " ".join(command(f"solve maze --iterations {k}").out.split())
    assert f"After {k} sweeps at discount 0.9 the start is worth {value}. The values {said}" in out


@pytest.mark.parametrize("task", ["maze", "four-by-three", "gambler"])
def test_an_animation_has_a_frame_for_each_sweep(command, task):
    assert command(f"solve {task} --iterations 2 --gif sweeps.gif").status == 0
    with Image.open("sweeps.gif") as film:
        assert film.n_frames == 3


def test_access_control_has_the_known_average_reward(command):
    found = json.loads(command("solve access-control --average --json").out)
    assert (found["average_reward"], found["exact"]) == (pytest.approx(2.7476, abs=5e-5), True)
    assert "average reward" not in command("solve access-control").out
    assert "never end, and maze can" in command("solve maze --average").err
    assert "takes no discount" in command("solve access-control --average --set gamma=0.9").err


@given(st.integers(0, 10**6), st.integers(1, 2))
def test_the_gain_is_the_best_of_all_policies_with_any_chains_and_periods(seed, outcomes):
    rng, moves = np.random.default_rng(seed), np.zeros((2, 5, 5))
    for action, state in np.ndindex(2, 5):
        moves[action, state, rng.choice(5, outcomes, replace=False)] = 1 / outcomes
    pays, start = rng.integers(1, 9, (5, 2)), rng.integers(5)

    def gain(policy):
        lazy = (np.eye(5) + moves[policy, range(5)]) / 2
        return (np.linalg.matrix_power(lazy, 2**16) @ pays[range(5), policy])[start]

    solution = poise.solve(poise.MDP(moves, pays, start=start), average=True)
    best = max(gain(list(policy)) for policy in product(range(2), repeat=5))
    assert (solution.average_reward, gain(solution.policy)) == pytest.approx((best, best))
    assert solution.average_of(np.ones(5, int)) == pytest.approx(gain([1] * 5))
    assert solution.exact


@pytest.mark.usefixtures("uncompiled")
def test_a_differential_run_is_shown_beside_the_best_average(command):
    with open("two.csv", "w") as file:
        file.write(
            "state,action,next state,probability,reward\nA,stay,A,1,1\nA,go,B,1,0\nB,go,A,1,5"
        )
    out = " ".join(command("train two.csv --algo differential-q --steps 3000").out.split())
    assert "average reward at 2.5. Its greedy policy's is 2.5, and the best is 2.5." in out
    assert "average reward" not in command("train two.csv --steps 100").out


def test_policy_iteration_can_begin_from_the_random_policy():
    solution = poise.solve("corner-grid", method="policy-iteration", policy="random")
    first, second, *_ = solution.history
    assert [first.values[0, n] for n in (1, 2, 3)] == pytest.approx([-14, -20, -22])
    assert [second.values[0, n] for n in (1, 2, 3)] == pytest.approx([-1, -2, -3])


def test_values_that_have_not_reached_the_start_do_not_lead_from_it():
    corridor = poise.Maze("S...G")
    assert [poise.solve(corridor, iterations=k).score[2] for k in range(5)] == [0, 0, 0, 1, 1]
