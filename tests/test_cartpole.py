import math

import gymnasium
import numpy as np
import pytest
from real import play

import poise
from poise.compile.random import context_of
from poise.domains.balance import testbeds
from poise.domains.registry import open_task

GYMNASIUM = {"cart_mass": 1, "pole_mass": 0.1, "half_length": 0.5, "friction": 0, "inertia": "rod"}
CTMS = {"cart_mass": 0.5, "pole_mass": 0.2, "half_length": 0.3, "inertia": 0.006}
REST = (0.0, 0.0, 0.0, 0.0)


def test_gymnasiums_plant_at_rest():
    rates = open_task("gym:CartPole-v1").rig.plant.rates(REST, 10.0)
    assert rates == pytest.approx((0, 9.756098, 0, -14.634146), abs=1e-6)


def test_nothing_derived_goes_stale():
    task = poise.CartPole(**GYMNASIUM).changed({"pole_mass": 0.5})
    assert task.rig.plant.rates(REST, 10.0) == pytest.approx((0, 8.888889, 0, 13.333333), abs=1e-6)


def test_a_measured_inertia_is_kept_until_it_is_set():
    assert poise.CartPole(half_length=0.4).rig.plant.inertia == 0.0034


def test_the_rates_solve_the_equations_of_motion():
    plant = poise.CartPole().rig.plant
    cart, pole, friction, length, inertia, gravity, *_ = plant
    for *state, force in np.random.default_rng(0).uniform(-5, 5, (50, 5)):
        (_, velocity, angle, spin), (_, cart_rate, _, spin_rate) = state, plant.rates(state, force)
        sin, cos, moment = math.sin(angle), math.cos(angle), pole * length
        assert force == pytest.approx(
            (cart + pole) * cart_rate
            + friction * velocity
            + moment * (spin**2 * sin - spin_rate * cos)
        )
        assert (inertia + moment * length) * spin_rate - moment * gravity * sin == pytest.approx(
            moment * cart_rate * cos
        )


def energy(plant, state):
    cart, pole, _, length, inertia, gravity, *_ = plant
    _, velocity, angle, spin = state
    across, up = velocity - length * spin * math.cos(angle), length * spin * math.sin(angle)
    kinetic = cart * velocity**2 + pole * (across**2 + up**2) + inertia * spin**2
    return kinetic / 2 + pole * gravity * length * math.cos(angle)


def swing(steps, **settings):
    motion, states = poise.CartPole(**settings).rig.motion, [(0.0, 0.0, math.pi / 2, 0.0)]
    for _ in range(steps):
        states.append(motion.advance(states[-1], 0.0))
    return states


def test_runge_kutta_keeps_energy_and_euler_does_not():
    plant = poise.CartPole(**GYMNASIUM).rig.plant
    assert max(abs(energy(plant, state)) for state in swing(1000, **GYMNASIUM)) < 1e-5
    gained = energy(plant, swing(1000, integrator="euler", **GYMNASIUM)[-1])
    assert gained == pytest.approx(1.6, abs=0.1)


@pytest.mark.parametrize(("integrator", "order"), [("euler", 1), ("rk4", 4)])
def test_convergence_order(integrator, order):
    ends = [
        np.array(swing(n, sample_time=0.5 / n, integrator=integrator)[-1]) for n in (100, 200, 400)
    ]
    errors = np.linalg.norm(np.diff(ends, axis=0), axis=1)
    assert math.log2(errors[0] / errors[1]) == pytest.approx(order, abs=0.2)


def test_the_twin_follows_gymnasium_step_by_step():
    run = poise.prepare("gym:CartPole-v1", preset="textbook")
    twin = run.task.env(None)
    env, generator = gymnasium.make("CartPole-v1"), np.random.default_rng(0)
    assert run.task.max_steps == env.spec.max_episode_steps
    for episode in range(50):
        env.reset(seed=episode)
        state, ended = tuple(env.unwrapped.state), False
        while not ended:
            action = int(generator.integers(2))
            _, reward, ended, _, _ = env.step(action)
            state, twin_reward, _, twin_ended, _ = twin.step(state, action, context_of(0, 0, 0))
            assert state == pytest.approx(tuple(env.unwrapped.state), abs=1e-10)
            assert (twin_reward, twin_ended) == (reward, ended)


@pytest.mark.parametrize("algo", ["q-learning", "sarsa"])
def test_the_twins_policy_passes_in_gymnasium(algo):
    run = poise.train("gym:CartPole-v1", algo=algo, seeds=4, seed=500)
    env = gymnasium.make("CartPole-v1")
    for index in range(4):
        assert play(env, run.policy(index), 10) >= 475


def assert_balances(run):
    for verdict in poise.evaluate(run).verdicts:
        assert (verdict.trials, verdict.falls, verdict.endurance) == (14, (), 100_000)
        assert verdict.position < 0.2
        assert verdict.angle < 1.5


def test_q_learning_balances(balanced):
    assert_balances(balanced)
    assert balanced.q.shape == (4, 7 * 7 * 9 * 9, 5)
    assert balanced.policy(0)((0.0, 0.0, 0.15, 0.0)) == -10  # under a pole that leans left


@pytest.mark.long
def test_sarsa_balances():
    assert_balances(poise.train("cartpole", algo="sarsa", seeds=4, seed=500))


@pytest.mark.parametrize("rig", [CTMS, GYMNASIUM])
def test_the_recipe_carries_over_to_other_rigs(rig):
    verdicts = poise.evaluate(poise.train("cartpole", seeds=2, seed=500, **rig)).verdicts
    assert all(verdict.passed and verdict.endured for verdict in verdicts)


def test_the_textbook_preset_has_no_aids_and_does_far_worse():
    run = poise.train("cartpole", preset="textbook", seeds=16)
    assert run.setup.aids == {}
    assert run.q.shape == (16, 162, 2)
    assert run.steps.tolist() == [1_000_000] * 16
    assert sum(verdict.passed for verdict in poise.evaluate(run).verdicts) < 8


def test_trials_scale_with_the_rig():
    rig = testbeds.testbed_of(
        poise.CartPole(track_limit=1.2, angle_limit=24, force_limit=5, **CTMS).rig
    )
    trials = rig.trials()
    assert math.degrees(trials[0].start[2]) == pytest.approx(-20)
    assert trials[4].start[0] == pytest.approx(-0.75)
    assert trials[10].pushes[0] == pytest.approx((12 * 0.5**0.5 * 0.7 / 1.205, 5, 0.1))
    assert rig.altered(trials[13]).plant[3:5] == pytest.approx((0.6, 0.024))


def test_scores_use_the_tasks_own_reward(balanced):
    assert set(poise.evaluate(balanced, trials=False).scores) == {(0, 1000, 1)}
    weak = poise.evaluate(balanced, trials=False, force_limit=0.01).scores
    assert {(score.returns, score.success) for score in weak} == {(-1, 0)}


@pytest.mark.long
def test_a_fast_rig_learns_on_held_actions():
    rig = {"track_limit": 0.35, "sample_time": 0.005}
    run = poise.train("cartpole", seed=900, **rig)
    assert run.setup.aids["hold"] == 4
    assert poise.evaluate(run).verdicts[0].passed
    state = stepped = (0.1, 0.0, 0.05, 0.0)
    for _ in range(4):
        stepped = run.task.rig.bounded_motion.advance(stepped, 3.0)
    assert run.process.job.env.step(state, 3, context_of(0, 0, 0)).state == stepped
