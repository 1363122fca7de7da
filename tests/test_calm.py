"""A table as a continuous force, and the measures that show what that gains."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import poise
from poise.control.calm import calmed


def test_default_q_learning_comes_to_rest(balanced):
    for verdict in poise.evaluate(balanced).verdicts:
        assert verdict.position < 0.02
        assert verdict.angle < 0.2
        assert verdict.force_at_rest < 0.5


def test_the_law_is_the_one_that_a_table_rounds():
    run = poise.prepare(
        "cartpole", crowded=False, mirror=False, force_levels=np.linspace(-1, 1, 21)
    )
    gain, grid, levels = np.array([-1.0, -2, 30, 3]), run.setup.features, np.array(run.task.levels)
    wanted = np.array([-gain @ grid.node(node) for node in range(grid.entries())])
    q = 2 * wanted[:, None] * levels - levels**2  # greatest at the level nearest to that
    assert_allclose(calmed(grid, q, run.task.levels, (1.0, 1.0, 0.1, 1.0)).gain, gain, rtol=0.03)


def test_the_force_is_linear_near_rest_and_the_tables_far_from_it(balanced):
    policy, ranges = balanced.policy(0), np.array(balanced.settings["calm_ranges"])
    one, other = np.random.default_rng(0).uniform(-0.1, 0.1, (2, 4)) * ranges
    assert policy(one + other) == pytest.approx(policy(one) + policy(other))
    assert policy(one) not in balanced.task.levels
    assert policy(2.1 * ranges * (0, 0, 1, 0)) in balanced.task.levels


def test_without_the_aid_a_table_keeps_to_its_levels(balanced):
    plain = poise.resume(balanced.only(0), calm=False, steps=balanced.settings["steps"])
    assert np.array_equal(plain.q[0], balanced.q[0])
    assert poise.evaluate(plain).verdicts[0].force_at_rest > 1
    old = [poise.load(path) for path in Path(__file__).with_name("fixtures").rglob("*.npz")]
    old = [run for run in old if run.task.rig and "calm_ranges" not in run.settings]
    assert old
    for run in (plain, poise.prepare("cartpole", preset="textbook"), *old):
        assert "calm" not in run.setup.aids
        assert run.policy(0)([0.001] * len(run.task.origin)) in run.task.levels


def test_the_cost_ratio_and_the_force_at_rest_follow_from_the_responses(balanced):
    result, lqr = poise.evaluate(balanced.only(0)), poise.evaluate("lqr")
    weights = np.array([10 / 4.8, 0, 10 / np.radians(12), 1 / np.radians(12)]) ** 2
    ours, theirs = (
        [each for each in trials.responses() if each.trial.stretch == 1]
        for trials in (result.trials, lqr)
    )

    def cost(responses):
        return sum((r.states[:-1] ** 2 @ weights + r.drives[:-1] ** 2).sum() for r in responses)

    (verdict,) = result.verdicts
    assert verdict.cost_ratio == pytest.approx(cost(ours) / cost(theirs))
    rests = [np.sqrt(np.mean(each.drives[-251:-1] ** 2)) for each in ours]
    assert verdict.force_at_rest == pytest.approx(max(rests))


def test_a_cost_is_claimed_only_for_a_controller_that_stands(command):
    assert "times that of LQR" in " ".join(command("evaluate pid").out.split())
    assert "quadratic" not in command("evaluate pid --set angle_pid=1,0,0").out
    assert "quadratic" not in command("evaluate lqr").out
