import math
import threading

import numpy as np
import pytest
from test_cartpole import GYMNASIUM
from test_engine import memory

import poise
from poise.compile.random import context_of, split
from poise.envs.env import rebuilt
from poise.planners.learned_model import fit

SMALL = {"bins": (7, 7, 9, 9)}


def test_q_iteration_passes_and_settles():
    (verdict,) = poise.evaluate(poise.train("cartpole", algo="q-iteration")).verdicts
    assert (verdict.falls, verdict.endured) == ((), True)
    assert verdict.position < 0.1
    assert verdict.angle < 1


def test_q_iteration_solves_the_bellman_equation():
    run = poise.train("cartpole", algo="q-iteration", seeds=2, discount=0.9, **SMALL)
    grid, env, q = run.setup.features, run.process.job.env, run.q[1]
    for node in range(0, len(q), 37):
        for action in range(5):
            outcome = env.step(grid.node(node), action, None)
            entries, weights = grid.locate(outcome.state)
            future = 0 if outcome.terminated else weights @ q[list(entries)].max(axis=1)
            assert q[node, action] == pytest.approx(outcome.shaped_reward + 0.9 * future, abs=1e-12)


@pytest.mark.long
def test_a_learned_model_passes_on_little_experience():
    run = poise.train("cartpole", algo="learned-model", seeds=4, seed=500)
    assert run.episodes.max() <= 10
    assert run.steps.max() <= 2000
    assert run.steps.tolist() == [run.curve(index).lengths.sum() for index in range(4)]
    for verdict in poise.evaluate(run).verdicts:
        assert (verdict.falls, verdict.endured) == ((), True)
        assert verdict.position < 0.2
        assert verdict.angle < 1.5


@pytest.mark.parametrize("symmetric", [True, False])
def test_the_fit_finds_the_linear_model(symmetric):
    run = poise.train("cartpole", algo="learned-model", episodes=3, sweeps=1, **SMALL)
    gains = fit(run.arrays["moments"][0], None, run.process.basis, symmetric).gains
    true = poise.analyze().model.sampled(0.02)
    np.testing.assert_allclose(gains[:4].T + np.eye(4), true.a, atol=0.04)
    np.testing.assert_allclose(gains[4], true.b, rtol=0.03)


def test_a_learned_model_plans_without_the_plant():
    run = poise.train("cartpole", algo="learned-model", episodes=1, **SMALL)
    assert "CartPolePlant" not in repr(run.process.imagined(0))
    run.process.job = run.process.job._replace(env=rebuilt(run.process.job.env, motion=None))
    run.q[:] = 0
    run.process.plan(0, threading.Event())
    assert run.q.any()


@pytest.mark.parametrize("algo", ["q-iteration", "learned-model", "actor-critic"])
def test_a_pause_changes_nothing(algo):
    options = {"algo": algo, "seeds": 2, "episodes": 5, **SMALL}
    paused = poise.prepare("cartpole", **options).learn(until=0.5)
    assert paused.episodes.tolist() == [3, 3]
    assert memory(poise.resume(paused.save())) == memory(poise.train("cartpole", **options))


SUTTON = {"algo": "actor-critic", "preset": "textbook", "integrator": "euler", **GYMNASIUM}


@pytest.mark.long
def test_actor_critic_lasts_after_about_as_many_trials_as_suttons_program():
    run = poise.train("cartpole", seeds=16, steps=400_000, **SUTTON)
    assert run.task.max_steps == 100_000
    assert 40 <= np.median([run.first_unbroken(index) or math.inf for index in range(16)]) <= 160


def test_actor_critic_makes_the_updates_of_the_paper():
    run = poise.train("cartpole", episodes=15, **SUTTON)
    env, state = run.process.job.env, (0.0,) * 4
    actor, critic, actor_trace, critic_trace = np.zeros((4, 162))
    for step in range(run.steps[0]):
        box = run.setup.features.locate(state)[0][0]
        right = (
            context_of(split(split(0, 0), 0), step, 0).uniform(0)
            >= (1 - math.tanh(actor[box] / 2)) / 2
        )
        actor_trace[box] += 0.1 * (right - 0.5)
        critic_trace[box] += 0.2
        state, reward, _, fell, _ = env.step(state, int(right), None)
        future = 0 if fell else critic[run.setup.features.locate(state)[0][0]]
        error = reward + 0.95 * future - critic[box]
        actor += 1000 * error * actor_trace
        critic += 0.5 * error * critic_trace
        actor_trace *= 0.9 * (not fell)
        critic_trace *= 0.8 * (not fell)
        state = (0.0,) * 4 if fell else state
    assert abs(actor).max() > 10
    np.testing.assert_allclose(run.q[0, :, 1] - run.q[0, :, 0], actor, atol=1e-3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train cartpole --algo q-iteration --set epsilon=0.1", "epsilon does not apply"),
        ("train cartpole --algo q-iteration --steps 10", "unknown setting 'steps'"),
        ("train cartpole --algo q-iteration --set table=cells", "needs table=grid"),
        ("train cartpole --algo q-iteration --set training_starts=1,1,1,1", "training_starts"),
        ("train maze --algo learned-model", "needs a balancing task"),
    ],
)
def test_senseless_combinations_are_refused(command, line, cause):
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
