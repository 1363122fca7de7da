"""Least-squares policy iteration, beside python-control's Riccati solver."""

import control
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import poise
from poise.control.lspi import improved


def riccati(run):
    """The gain and the cost to go for the run's plant and weights."""
    analysis, settings = poise.analyze(run.task), run.settings
    sampled = control.c2d(analysis.system, settings["sample_time"])
    gain, cost, _ = control.dlqr(sampled, np.diag(settings["lqr_q"]), settings["lqr_r"])
    return gain[0], cost


@pytest.mark.parametrize("plant", ["cartpole", "rotary", "double"])
def test_it_finds_lqrs_gain_in_a_thousand_steps_and_passes(plant):
    run = poise.train(plant, algo="lspi", seeds=3, seed=900)
    result, (gain, _) = poise.evaluate(run), riccati(run)
    assert run.steps.max() <= 1000
    assert_allclose(run.experience, run.steps * run.settings["sample_time"])
    for index, verdict in enumerate(result.verdicts):
        assert_allclose(run.gain(index), gain, rtol=0.1)
        assert verdict.passed
        assert verdict.cost_ratio == pytest.approx(1, abs=0.01)
    assert_allclose(result.lqr_gain, gain, rtol=1e-6)


def test_its_form_is_the_riccati_equations():
    a, b, costs = np.array([[1.2, 0.3], [0, 0.9]]), np.array([[0], [0.5]]), np.diag([2, 1, 0.5])
    here = np.random.default_rng(0).normal(size=(12, 3))
    step = np.hstack([a, b])
    cost = control.dare(a, b, costs[:2, :2], costs[2, 2])[0]
    found = improved(np.hstack([here, here @ step.T]), costs)
    assert_allclose(found, costs + step.T @ cost @ step, rtol=1e-6)
    assert improved(np.hstack([here, here @ step.T])[:5], costs) is None


def test_it_takes_nothing_from_the_equations(monkeypatch):
    """Its rig says one thing, and the plant that it meets is another."""
    longer = poise.CartPole(half_length=0.5).rig
    expected = riccati(poise.prepare("cartpole", algo="lspi", half_length=0.5))[0]
    monkeypatch.setattr(type(longer), "bounded_motion", longer.bounded_motion)
    monkeypatch.setattr("poise.control.controllers.linearise", None)
    assert_allclose(poise.train("cartpole", algo="lspi").gain(), expected, rtol=0.01)


def test_a_seed_is_the_same_alone_and_across_a_save():
    whole = poise.train("cartpole", algo="lspi", seeds=2, steps=300)
    poise.prepare("cartpole", algo="lspi", seed=1, steps=300).learn(until=0.5).save("half.npz")
    assert_array_equal(poise.resume("half.npz").gains(), whole.gains(1))
    state = 0.1, 0.0, 0.01, 0.0
    assert whole.policy(1)(state) == pytest.approx(-whole.gain(1) @ state)
    assert whole.policy(1)((0, 0, 1, 0)) == -10


def test_the_command_shows_the_gain_as_it_converged(command):
    out = command("train double").out
    assert "lspi" in out
    assert f"{riccati(poise.prepare('double'))[0][2]:.5g}" in out.split("LQR ")[1]
    assert "10.0 s of the plant's time" in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train maze --algo lspi", "lspi"),
        ("train swingup --algo lspi", "lspi"),
        ("train cartpole --algo lspi --set force_levels=-1,1", "does not apply"),
        ("train cartpole --algo lspi --set lqr_q=1,2", "4 weights"),
    ],
)
def test_what_it_cannot_do_is_refused(command, line, cause):
    status, _, err = command(line)
    assert status == 2
    assert cause in err
