"""Each piece of advice: where it is given it is true and helps, and elsewhere it is not given."""

import json
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers

import poise
from poise.domains.gym.table import TAXI

CORRIDOR = poise.Maze("S" + "." * 28 + "G")
# Taking 1 now ends it. Waiting through 20 states pays 10.
PATIENCE = poise.MDP(
    [np.eye(22)[[21] * 22], np.eye(22)[[*range(1, 22), 21]]],
    np.c_[np.eye(22)[0], 10 * np.eye(22)[20]],
)
# A prize that no budget here is likely to see, and that is worth ten times the sure thing.
LOTTERY = poise.MDP(
    {0: {0: [(1, 1, 1, True)], 1: [(1e-11, 1, 1e12, True), (1 - 1e-11, 1, 0, True)]}}
)
CASES = {
    "out of reach": ("maze", {"max_steps": 5}),
    "too little ahead": (
        PATIENCE,
        {"discount": 0.8, "steps": 200_000, "epsilon": 1, "initial_value": 1000},
    ),
    "needs more time": (poise.Maze("A xo\n    \n...."), {"max_steps": 4}),
    "with discount=0.3": ("gym:CartPole-v1", {"discount": 0.3}),
    "never found": (CORRIDOR, {"preset": "textbook"}),
    "never found in": ("gym:MountainCar-v0", {"steps": 1000}),
    "gone too early": ("maze", {"preset": "textbook", "epsilon": 0, "seeds": 8}),
    "hardly visited": ("cartpole", {"bins": (50,) * 4, "steps": 10_000}),
    "saturated": (
        "gym:CartPole-v1",
        {"ranges": (2.4, 3, 0.001, 0.01), "steps": 30_000, "seeds": 16},
    ),
    "diverged": (
        "maze",
        {
            "algo": "sarsa",
            "epsilon": 0.3,
            "trace_decay": 1,
            "discount": 0.99,
            "episode_steps": 500,
            "steps": 300_000,
        },
    ),
    "textbook preset": (f"gym:{TAXI}", {"preset": "textbook", "steps": 60_000, "seeds": 8}),
    "departs": ("gym:FrozenLake-v1", {"adaptive_steps": False}),
}


def merit(evaluation):
    return np.mean(
        [(s.returns, -evaluation.task.facts.haste * s.length) for s in evaluation.scores], 0
    )


@pytest.mark.parametrize("cause", CASES)
@pytest.mark.long
def test_following_the_advice_improves_the_run(cause):
    task, options = CASES[cause]
    before = poise.evaluate(poise.train(task, **options))
    (advice,) = (advice for advice in before.diagnosis if cause in advice)
    after = poise.evaluate(poise.train(task, **options | advice.settings))
    assert tuple(merit(after)) > tuple(merit(before))
    assert not any(cause in advice for advice in after.diagnosis)


def advice_on(cause):
    task, options = CASES[cause]
    run = poise.train(task, **options)
    return run, " ".join(poise.evaluate(run).diagnosis)


@pytest.mark.long
def test_what_the_advice_says_was_measured_is_so():
    run, said = advice_on("never found")
    assert not run.q.any()
    assert "never found in 200 training episodes" in said
    run, said = advice_on("hardly visited")
    assert f"changed {100 * run.q[0].any(axis=1).mean():.2g}% of its 6,250,000" in said
    run, said = advice_on("gone too early")
    q = run.q[int(re.search(r"Seed (\d)", said)[1])]
    assert f"{1 - np.count_nonzero(q) / 80:.0%} of the values never changed" in said
    run, said = advice_on("saturated")
    assert "angle is outside -0.001 to 0.001" in said
    assert "x is outside" not in said
    run, said = advice_on("diverged")
    assert not abs(run.q).max() < 1e6
    assert "optimal at 0.8 returns 1, and at 0.99 it returns 10" in advice_on("too little ahead")[1]
    assert "With max_steps=30, 100% can" in advice_on("out of reach")[1]
    assert "0 within max_steps=4, and 100 in 5 steps" in advice_on("needs more time")[1]
    run, said = advice_on("departs")
    assert "with adaptive_steps=false." in said
    assert f"returns {poise.evaluate(run).scores[0].returns:.4g} in" in said


def test_an_unfinished_run_is_told_to_go_on():
    run = poise.prepare(f"gym:{TAXI}").learn(until=0.0001)
    assert "unfinished: resume it" in poise.evaluate(run).diagnosis[0]
    assert poise.evaluate(run.learn()).diagnosis == []


def test_ever_larger_budgets_are_not_advised():
    run = poise.train(LOTTERY, steps=3e7)
    (advice,) = poise.evaluate(run).diagnosis
    assert ("ten times the usual budget" in advice, advice.settings) == (True, {})


def test_a_low_success_gets_advice_even_where_no_optimum_is_known(monkeypatch):
    monkeypatch.setattr("poise.recipes.survey.STEPS", 3000)
    lake = wrappers.TransformReward(gymnasium.make("FrozenLake-v1"), lambda reward: 2 * reward)
    before = poise.evaluate(poise.train(lake))
    (advice,) = before.diagnosis
    assert f"succeeds in {before.scores[0].returns / 2:.0%} of" in advice
    assert "cannot tell whether more learning would help" in advice
    after = poise.evaluate(poise.train(lake, **advice.settings))
    assert after.scores[0].success > before.scores[0].success_interval[1]


SWAP = [np.eye(2), np.eye(2)[::-1]]


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("maze", {}),
        ("maze", {"discount": 0.5}),
        ("gym:FrozenLake-v1", {}),
        (poise.MDP(SWAP, [[1, 0], [2, 0]]), {"steps": 20_000}),  # there is no goal to find
        (poise.MDP(SWAP, [[1e18, 0], [2e18, 0]]), {"steps": 20_000}),  # large, and not diverged
        (poise.MDP(SWAP, [[0, 0], [0, 0]]), {"steps": 100}),
        (poise.MDP(SWAP, [[1, 0], [2, 0]]), {"steps": 20_000, "discount": 1}),
        (poise.MDP([[[0, 0.3, 0.7], [0, 1, 0], [0, 0, 1]]], [[1], [0], [0]], success={1}), {}),
    ],
)
def test_a_run_at_its_optimum_gets_no_advice(task, options):
    assert poise.evaluate(poise.train(task, **options)).as_dict()["diagnosis"] == []


def test_a_good_controller_gets_none_and_none_for_trials_of_the_users_own(balanced):
    assert poise.evaluate(balanced).diagnosis == []
    for conditions in ({"pushes": [40]}, {"force_limit": 1}, {"delay": 0.2}):
        evaluation = poise.evaluate(balanced, **conditions)
        assert (evaluation.verdicts[0].passed, evaluation.diagnosis) == (False, [])


def test_no_goal_is_missed_in_a_task_that_has_none():
    run = poise.train(
        poise.MDP(SWAP, [[1, 0], [2, 0]]), preset="textbook", steps=3, epsilon=0, seeds=8
    )
    (advice,) = poise.evaluate(run).diagnosis[:1]
    assert "goal" not in advice


def test_a_goal_that_was_found_is_not_said_to_be_missed():
    run = poise.train("gym:FrozenLake-v1", preset="textbook", steps=3000, epsilon=1)
    assert run.curve().returns.any()
    run.q[:] = 0
    assert "never found" not in " ".join(poise.evaluate(run).diagnosis)


@pytest.mark.parametrize("cells", [1, 2])
def test_an_axis_without_outer_edges_is_not_widened(cells):
    table = {"bins": (cells, 6, 12, 12), "ranges": (1e-6, 9, 0.21, 9), "steps": 500}
    said = " ".join(
        poise.evaluate(poise.train("gym:CartPole-v1", preset="textbook", **table)).diagnosis
    )
    assert "succeeds in 0%" in said
    assert "saturated" not in said


def test_a_goal_that_is_all_but_out_of_reach_is_said_before_training(command):
    Path("map.txt").write_text("S.........G")
    _, out, err = command("train map.txt --set slip=0.5 --set max_steps=10 --steps 100 --json")
    assert f"at best {100 * 0.5**10:.3g}% of episodes" in err
    assert json.loads(out)["optimum"]["return"] == pytest.approx(100 * 0.5**10)
    assert "reach" not in command("train map.txt --set slip=0.5 --steps 100 --json").err


def test_a_longer_limit_is_not_advised_where_holes_are_the_cause(command):
    Path("map.txt").write_text("HHHHH\nSFFFG\nHHHHH")
    err = command("train map.txt --set slip=0.5 --steps 100 --json").err
    assert "hard to reach" in err
    assert "With max_steps" not in err


def test_a_longer_path_that_earns_more_is_no_shortfall():
    maze = poise.Maze("S x G\n ### \n     ")
    run = poise.prepare(maze, preset="textbook")
    run.q[0] = poise.solve(maze, discount=1).q
    assert run.scores()[0][:2] == (100, 8)
    assert poise.evaluate(run).diagnosis == []
