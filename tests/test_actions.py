"""Illegal actions, and many actions."""

import json

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import poise
from poise.domains.gym.table import TAXI

LEARNERS = [
    name
    for name in poise.catalogue()["learners"]
    if name not in ("q-iteration", "learned-model", "lspi")
]
EXPLORING = [{"exploration": "softmax"}, {"exploration": "count-bonus"}, {"trace_decay": 0.5}]
SETUPS = [{"algo": name} for name in LEARNERS] + [
    {"algo": "expected-sarsa", **e} for e in EXPLORING
]


def savings(size, penalty=-np.inf):
    """Of what there is, keep some and eat the rest. What is kept grows by one."""
    have, keep = np.ogrid[:size, :size]
    rewards = np.where(keep <= have, np.sqrt(abs(have - keep)) - 9, penalty)
    return poise.MDP([np.eye(size)[[min(a + 1, size - 1)] * size] for a in range(size)], rewards)


@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize("discount", [0, 0.9, 0.999])
def test_an_illegal_action_is_as_one_that_costs_too_much(method, discount):
    found, like = (
        poise.solve(savings(20, p), discount=discount, method=method) for p in (-np.inf, -1e6)
    )
    assert found.values == pytest.approx(like.values)
    assert (found.best_return, found.exact) == (pytest.approx(like.best_return), True)
    assert np.array_equal(found.q == -np.inf, np.triu(np.ones((20, 20)), 1))


def test_an_illegal_action_is_no_way_to_end_or_to_wait():
    trap = poise.MDP([np.eye(2), np.eye(2)[[1, 1]]], [[-1, -np.inf], [0, 0]])
    with pytest.raises(poise.PoiseError, match="unbounded"):
        poise.solve(trap, discount=1)
    toll = poise.MDP([np.zeros((2, 2)), np.eye(2)[[1, 1]]], [[-np.inf, -5], [-np.inf, 0]])
    assert poise.solve(toll, discount=1).value == -5
    with pytest.raises(poise.PoiseError, match="action 0 in state 0, where that is illegal"):
        poise.policy_values(toll, [0, 1])
    with pytest.raises(poise.PoiseError, match="state 1 has no legal action"):
        poise.MDP([np.eye(2)], [0, -np.inf])


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("size", [3, 14])
@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_no_learner_takes_an_illegal_action(setup, size):
    run = poise.train(savings(size), steps=150, **setup)
    assert np.isfinite(run.process.memory.arrays["gain"]).all()
    assert np.isfinite(run.curve(0).returns).all()
    assert np.array_equal(np.isfinite(run.q[0]), np.tril(np.ones((size, size))))


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_rows_learn_what_tuples_do(setup, monkeypatch):
    in_tuples = poise.train(savings(4), steps=150, **setup).q
    for home in ("compile.vectors", "engine.training"):
        monkeypatch.setattr(f"poise.{home}.FEW", 1)
    assert np.array_equal(poise.train(savings(4), steps=150, **setup).q, in_tuples)


@pytest.mark.long
def test_many_actions_compiled_and_not(request):
    options = {"algo": "expected-sarsa", "steps": 300}
    compiled = poise.train(savings(30), **options).q
    request.getfixturevalue("uncompiled")
    assert np.array_equal(poise.train(savings(30), **options).q, compiled)


class Stall(gymnasium.Env):
    """A higher action pays more. Which are legal changes at random, and shows only in `info`."""

    action_space = spaces.Discrete(3)

    def __init__(self, observation_space):
        self.observation_space = observation_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.observation_space.seed(seed)
        self.mask = np.array([1, 1, 1], np.int8)
        return self.step(0)[::4]

    def step(self, action):
        assert self.mask[action]
        self.mask = np.eye(3, dtype=np.int8)[self.np_random.integers(2)] | [1, 0, 0]
        ended = self.np_random.random() < 0.2
        return self.observation_space.sample(), action - 2, ended, False, {"action_mask": self.mask}


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("setup", SETUPS, ids=str)
@pytest.mark.long
def test_no_learner_takes_or_counts_on_what_a_mask_forbids(setup, monkeypatch):
    monkeypatch.setattr("poise.domains.gym.sharing.SURVEY_STEPS", 50)
    run = poise.train(Stall(spaces.Discrete(2)), preset="textbook", steps=200, **setup)
    assert not run.q[0, :, 2].any()
    assert (run.table(0)[:, 2] == -np.inf).all()


@pytest.mark.long
def test_a_mask_reaches_the_maximum_the_score_and_the_policy():
    run = poise.train(Stall(spaces.Box(0, 1)), steps=20_000, bins=[1], discount=1)
    # Each step pays -1 or -2, as often, and four more follow it on average.
    assert run.q[0, :, 1].mean() == pytest.approx(-1 - 4 * 1.5, abs=1.5)
    assert poise.evaluate(run).scores[0].returns == pytest.approx(-7.5, abs=0.4)
    assert [run.policy(0)([0.5], mask=mask) for mask in ([1, 0, 0], [1, 1, 0])] == [0, 1]
    with pytest.raises(poise.PoiseError, match="needs the legal actions"):
        run.policy(0)([0.5])


def test_taxis_mask(command):
    env, run = gymnasium.make(TAXI).unwrapped, poise.train(f"gym:{TAXI}", steps=1000)
    live = run.task.live
    assert np.array_equal(np.isfinite(run.q[0, live]), [env.action_mask(state) for state in live])
    assert all(env.action_mask(state)[run.policy(0)(state)] for state in live)
    facts = json.loads(command(f"solve gym:{TAXI} --json --show-q").out, parse_constant=pytest.fail)
    assert (facts["return"], None in facts["q"][1]) == (pytest.approx(7.93), True)
