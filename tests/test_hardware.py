"""A real rig's settings and its observer, beside closed forms and a second simulator."""

import gymnasium
import lab_rig
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import poise
from poise.compile import Memory
from poise.compile.random import context_of
from poise.control.controllers import StateFeedback
from poise.domains.balance.trial import Trial
from poise.evaluation.simulation import Bench, Live

RIG = lab_rig.drawn(3)


def observations(forces, name="CartPole", **settings):
    """In Gymnasium, from rest. Its pole is too light to move the cart of 1 kg."""
    light = {"cart_mass": 1, "pole_mass": 1e-6, "friction": 0, "start_spread": 0}
    env = gymnasium.make(f"poise/{name}-v0", continuous=True, **light | settings).unwrapped
    env.reset(seed=0)
    return np.array([env.step(np.array([force / 10]))[0] for force in forces])


def test_a_step_in_the_force_comes_late_and_lags():
    seen, time = observations([3] * 20, delay=0.027, motor_lag=0.03, dead_zone=0.5), 0.02
    since = (np.arange(1, 21) * time - 0.027).clip(0)
    assert_allclose(seen[:, 1], 2.5 * (since - 0.03 * (1 - np.exp(-since / 0.03))), atol=1e-5)


def test_a_cart_sticks_slides_and_stops_dead():
    seen = observations([0.9] * 5 + [3] * 10 + [0] * 30, dry_friction=1)
    assert not seen[:5].any()
    assert seen[14, 1] == pytest.approx(2 * 0.2, rel=1e-4)
    assert seen[-1, 0] == pytest.approx(0.04 + 0.4**2 / 2, rel=1e-3)
    assert not seen[-5:, 1].any()


def test_sensors_count_and_a_rate_is_a_difference():
    settings = {"encoder_counts": 360, "position_resolution": 1e-3, "angle_offset": 2.2}
    true, seen = observations([3] * 12), observations([3] * 12, **settings)
    assert_allclose(seen[:, 0], true[:, 0].round(3))
    assert_allclose(np.degrees(seen[:, 2]), (np.degrees(true[:, 2]) + 2.2).round())
    assert_allclose(seen[1:, 1::2], np.diff(seen[:, ::2], axis=0) / 0.02, atol=1e-9)
    noisy = observations([0] * 900, sensor_noise=(0.01, 0.5))
    assert_allclose(noisy[:, ::2].std(axis=0), (0.01, np.radians(0.5)), rtol=0.1)


def test_an_acceleration_is_what_the_cart_does_whatever_it_carries():
    task = poise.CartPole(input="acceleration", pole_mass=0.8, friction=5)
    assert task.rig.motion.advance((0.0, 1.0, 0.1, 2.0), 3.0)[:2] == pytest.approx((0.0206, 1.06))
    analysis = poise.analyze("cartpole", input="acceleration", inertia="rod")
    assert (analysis.A[3, 2], analysis.B[3]) == pytest.approx((29.4, 3.0))
    assert poise.evaluate("lqr", input="acceleration").verdicts[0].passed


def test_the_pivots_friction_is_in_the_linear_model_and_the_rest_is_named():
    analysis = poise.analyze("cartpole", input="acceleration", pivot_friction=0.002, delay=0.01)
    assert analysis.A[3, 3] == pytest.approx(-0.002 / (0.0034 + 0.109 * 0.25**2))
    assert analysis.left_out == "The linear model leaves out delay."
    assert not poise.analyze("cartpole", pivot_friction=0.002).left_out


def test_a_trial_is_the_second_simulators_motion():
    """The same force for 0.15 s. Only their laws of friction differ."""
    theirs = lab_rig.played(RIG, lambda *_: 4.0, 0.15, 0.01)
    live = Live(Bench(poise.CartPole(**RIG), StateFeedback((0.0,) * 4)), (0.0, 0.0, 0.01, 0.0))
    for _ in theirs[1:]:
        live.step(command=4.0)
    assert_allclose(live.state[::2], theirs[-1, 4:], rtol=0.02)


@pytest.mark.long
def test_the_lab_and_a_trial_are_one_loop():
    (bench,) = poise.evaluate("pid", task=poise.CartPole(**RIG)).benches
    response = bench.run(Trial("", (0.05, 0.0, 0.03, 0.0), duration=0.5))
    live = Live(bench, response.trial.start)
    assert_allclose([live.step() for _ in response.applied], response.applied)


def test_each_training_episode_draws_its_own_plant():
    task = poise.CartPole(randomize=0.2, start_spread=0, pole_mass=1e-6, cart_mass=1)
    env, masses = task.training_env(Memory(1), 1.0), []
    for episode in range(300):
        now = context_of(episode, 0, 0)
        masses.append(0.2 / env.step(env.reset(now), 1, now).state[1])
    assert_allclose(np.quantile(masses, [0, 0.5, 1]), [0.8, 1, 1.2], atol=0.02)


@pytest.mark.long
def test_a_learner_meets_the_flaws_unless_an_aid_hides_them():
    options = {"preset": "textbook", "steps": 4000, "randomize": 0.1, **RIG}
    whole = poise.train("cartpole", seeds=2, **options)
    poise.prepare("cartpole", seed=1, **options).learn(until=0.37).save("part.npz")
    assert_array_equal(poise.resume("part.npz").q[0], whole.q[1])
    assert "estimate" in whole.arrays
    assert "ideal_rig" not in whole.setup.aids
    assert poise.prepare("cartpole", **RIG).setup.aids["ideal_rig"]
    assert "ideal_rig" not in poise.prepare("cartpole", dry_friction=1).setup.aids


def test_the_observer_sees_ahead_through_a_delay():
    task = poise.CartPole(delay=0.05)
    (bench,) = poise.evaluate("lqr", task=task).benches
    live, estimates, states = Live(bench, (0.1, 0.0, 0.01, 0.0)), [], []
    for _ in range(100):
        live.step()
        estimates.append(live.policy.controller.observer.known[:4].copy())
        states.append(live.state)
    halfway = (np.array(states)[42:-1] + np.array(states)[43:]) / 2  # 2.5 samples on
    assert_allclose(estimates[40:-3], halfway, atol=2e-4)


@pytest.mark.parametrize(
    ("controller", "task", "flaws"),
    [
        ("lqr", "cartpole", {"rig_delay": 0.08}),
        ("lqr", "rotary", {"rig_delay": 0.03, "encoder_counts": 2048}),
    ],
)
@pytest.mark.long
def test_the_observer_saves_what_would_fall_without_it(controller, task, flaws):
    usual, blind = (
        poise.evaluate(controller, task=task, angle=3, observer=on, **flaws).verdicts[0]
        for on in (None, False)
    )
    assert usual.passed
    assert not blind.passed or blind.force_at_rest > 5 * usual.force_at_rest


def test_a_pole_swings_up_through_encoders_and_a_delay():
    assert poise.evaluate("energy", rig_delay=0.02, encoder_counts=2000).verdicts[0].passed


def test_a_known_delay_is_the_rigs_and_the_option_is_a_surprise(command):
    known, surprise = (
        command(f"evaluate lqr --angle 3 {how}0.08").out for how in ("--set delay=", "--delay ")
    )
    assert "observer" in known
    assert poise.evaluate("lqr", angle=3, rig_delay=0.08).verdicts[0].force_at_rest < 0.1
    assert "observer" not in surprise
    assert not poise.evaluate("lqr", angle=3, delay=0.08).verdicts[0].passed


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"delay": 20}, "64 samples"),
        ({"dead_zone": 10}, "under the input's limit"),
        ({"sensor_noise": (1, 2, 3)}, "one number each for x, angle"),
        ({"input": "voltage"}, "force or acceleration"),
        ({"input": "acceleration", "dry_friction": 1}, "does not apply"),
        ({"encoder_counts": 0.5}, "encoder_counts cannot be"),
    ],
)
def test_a_rig_that_cannot_be_is_refused(settings, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.CartPole(**settings)


def test_a_trial_can_change_a_flaw_behind_the_controllers_back():
    known, surprise = (
        poise.evaluate("lqr", angle=0, duration=60, **how).verdicts[0].position
        for how in ({"angle_offset": 1}, {"change": {"angle_offset": 1}})
    )
    gain = poise.analyze().discrete_gain
    assert surprise == pytest.approx(abs(gain[2] / gain[0]) * np.radians(1), rel=1e-3)
    assert known < 1e-3
