"""Bandits, policy gradients, average reward and the learners that plan, beside plain NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats
from spying import ENDLESS, RING, discounted, episodes, spied
from toys import Toy

import poise
from poise.agents.posterior_sampling import gamma
from poise.compile.random import context_of

pytestmark = pytest.mark.usefixtures("uncompiled")
ARMS = Toy([[[(0, 0, 1)], [(0, 1, 1)]]])


def test_ucb_takes_the_highest_bound():
    run, steps = spied(poise.train, "bandit", exploration="ucb", bonus=2)
    sums, tries = np.zeros((2, 10))
    for t, step in enumerate(steps, 1):
        if t > 10:
            assert step.a == np.argmax(sums / tries + 2 * np.sqrt(np.log(t) / tries))
        sums[step.a], tries[step.a] = sums[step.a] + step.r, tries[step.a] + 1
    assert sorted(step.a for step in steps[:10]) == list(range(10))
    assert_allclose(run.q[0, 0], sums / tries)


def test_a_seeds_bandit_is_the_same_in_training_and_scoring():
    run, steps = spied(poise.train, "bandit", seed=7, steps=3000, epsilon=1, mean=4, arms=3)
    means = np.random.default_rng(7).normal(4, 1, 3)
    noise = [step.r - means[step.a] for step in steps]
    assert stats.kstest(noise, "norm").pvalue > 0.01
    assert run.scores()[0].returns == pytest.approx(means.max(), abs=0.06)


@pytest.mark.parametrize("baseline", [True, False])
def test_the_gradient_bandit(baseline):
    run, steps = spied(poise.train, "bandit", algo="gradient-bandit", alpha=0.2, baseline=baseline)
    h, rewards = np.zeros(10), [step.r for step in steps]
    for t, step in enumerate(steps, 1):
        h += (
            0.2
            * (step.r - baseline * np.mean(rewards[:t]))
            * (np.eye(10)[step.a] - special.softmax(h))
        )
    assert_allclose(run.q[0, 0], h, atol=1e-10)


@pytest.mark.parametrize("algo", ["gradient-bandit", "reinforce"])
def test_a_first_gradient_step_by_hand(algo):
    run = poise.train(
        ARMS, algo=algo, preset="textbook", steps=1, seeds=8, alpha=0.4, baseline=False
    )
    assert {tuple(q[0]) for q in run.q} == {(0, 0), (-0.2, 0.2)}


@pytest.mark.parametrize("features", [None, np.eye(5)[:, :2] + 0.5], ids=["table", "features"])
def test_reinforce_with_a_baseline(features):
    settings = {"alpha": 0.05, "baseline_step_size": 0.2, "gamma": 0.9, "features": features}
    run, steps = spied(poise.train, RING, algo="reinforce", **settings)
    theta, w = np.zeros(run.q.shape[1:]), np.zeros(run.q.shape[1])
    for episode in episodes(steps):
        rest = episode[-1].goes * episode[-1].next_x @ w
        for t, step in enumerate(episode):
            delta = discounted(episode[t:], rest, 0.9) - step.x @ w
            w += 0.2 * delta * step.x
            slope = np.outer(step.x, np.eye(3)[step.a] - special.softmax(step.x @ theta))
            theta += 0.05 * 0.9**t * delta * slope
    assert_allclose(run.q[0], theta, atol=1e-10)


def test_scaled_errors_make_reinforce_blind_to_the_size_of_rewards():
    tables = [
        poise.train(Toy([[[(0, 0, 1)], [(0, size, 1)]]]), algo="reinforce", steps=200).q
        for size in (1, 2.0**40)
    ]
    assert_allclose(*tables)
    assert tables[0][0, 0, 1] > 0.5


@pytest.mark.parametrize("algo", ["differential-sarsa", "differential-q"])
def test_differential_learning(algo):
    run, steps = spied(poise.train, ENDLESS, algo=algo, alpha=0.2, average_rate=0.5, epsilon=0.3)
    q, mean = np.zeros((4, 3)), 0
    for step in steps:
        future = q[step.then].max() if algo == "differential-q" else q[step.then, step.next_a]
        delta = step.r - mean + future - q[step.s, step.a]
        q[step.s, step.a], mean = q[step.s, step.a] + 0.2 * delta, mean + 0.1 * delta
    assert_allclose(run.q[0], q, atol=1e-12)
    assert run.average_reward[0] == pytest.approx(mean)


@pytest.mark.parametrize("algo", ["differential-sarsa", "differential-q"])
@pytest.mark.parametrize("n", [1, 3])
def test_a_cycles_average_reward_and_its_differential_values(algo, n):
    run = poise.train(
        Toy([[[(1, 3, 0)]], [[(0, -1, 0)]]]), algo=algo, n_steps=n, alpha=0.3, average_rate=1
    )
    assert (run.average_reward[0], run.q[0, 0, 0] - run.q[0, 1, 0]) == pytest.approx((1, 2))
    with pytest.raises(poise.PoiseError, match="never end, and maze can"):
        poise.train("maze", algo=algo)


@pytest.mark.parametrize("kappa", [None, 0.05])
def test_dyna_with_the_latest_outcome(kappa):
    own = {"algo": "dyna-q-plus", "kappa": kappa} if kappa else {"algo": "dyna-q"}
    run, steps = spied(poise.train, RING, latest_outcome=True, planning_steps=3, gamma=0.9, **own)
    q, model = np.zeros((5, 3)), {}
    for t, step in enumerate(steps, 1):
        q[step.s, step.a] += 0.1 * (
            step.r + 0.9 * step.goes * q[step.then].max() - q[step.s, step.a]
        )
        for action in range(3 if kappa else 0):
            model.setdefault((step.s, action), (0, step.s, 1, 0))
        model[step.s, step.a] = step.r, step.then, step.goes, t
        for turn in range(3):
            pair = list(model)[step.now.branch(turn + 2).below(len(model), 0)]
            reward, then, goes, when = model[pair]
            bonus = (kappa or 0) * np.sqrt(t - when)
            q[pair] += 0.1 * (reward + bonus + 0.9 * goes * q[then].max() - q[pair])
    assert_allclose(run.q[0], q, atol=1e-12)


def test_dyna_plus_values_an_idle_action_by_hand():
    idle = Toy([[[(0, 0, 1)]] * 2])
    settings = {"kappa": 3, "alpha": 1, "gamma": 0, "planning_steps": 50, "steps": 1}
    assert sorted(poise.train(idle, algo="dyna-q-plus", **settings).q.ravel()) == [0, 3]


def planned(counts, sums, bonus, bound, horizon):
    """Each step's table, by backward induction."""
    tries, value, plan = counts.sum(axis=2), np.zeros(6), []
    with np.errstate(all="ignore"):
        rewards = np.where(
            tries, sums / tries + (bonus or 0) / np.sqrt(tries), np.inf if bonus else -bound
        )
    for left in range(1, horizon + 1):
        q = rewards + 0.9 * (counts / tries.clip(1)[..., None]) @ value
        plan.insert(0, q.clip(max=bound * left) if bonus else q)
        value[:5] = plan[0].max(axis=1)
    return plan


@pytest.mark.parametrize("algo", ["ucbvi", "psrl"])
def test_planning_on_the_counts(algo):
    own = {"bonus": 0.05} if algo == "ucbvi" else {}
    run, steps = spied(poise.train, RING, algo=algo, steps=200, gamma=0.9, reward_bound=3, **own)
    counts, sums, plan = np.zeros((5, 3, 6)), np.zeros((5, 3)), np.zeros((12, 5, 3))
    for episode in episodes(steps):
        for t, step in enumerate(episode):
            assert algo == "psrl" or plan[t][step.s, step.a] == pytest.approx(plan[t][step.s].max())
            counts[step.s, step.a, step.then if step.goes else 5] += 1
            sums[step.s, step.a] += step.r
        plan = planned(counts, sums, 0.05 * 3 * 12, 3, 12)
    assert_allclose(run.q[0, :4], planned(counts, sums, None, 3, 12)[0][:4], atol=1e-12)
    if algo == "ucbvi":
        assert_allclose(run.arrays["plan"][0].reshape(12, 5, 3), plan, atol=1e-12)


def test_ucbvi_by_hand():
    run = poise.train(ARMS, algo="ucbvi", preset="textbook", max_steps=1, steps=50, bonus=2)
    # The worse arm looks as good as the cap of 1 until its bonus of 2 / sqrt(tries) is under that.
    assert run.curve().returns.tolist().count(0) == 5


def test_posterior_sampling_draws_from_the_posterior():
    run, _ = spied(poise.train, RING, algo="psrl", steps=60, reward_bound=3)
    agent, draws = run.process.agent.agent, []
    counts = np.bincount(
        agent.model.targets[: agent.model.room], agent.model.counts[: agent.model.room], 6
    )
    mean = agent.model.counts[: agent.model.room] @ agent.model.rewards[: agent.model.room]
    for key in range(2000):
        agent.estimate(0)
        agent.imagine(0, context_of(key * 2**33 + key, 0, 0))
        targets, chances, rewards, _ = agent.imagined
        draws.append([rewards[0], *np.bincount(targets[0].astype(int), chances[0], 6)])
    (reward, *chances), weight = np.transpose(draws), counts.sum() + 1
    assert weight > 3
    assert stats.kstest(reward, stats.norm(mean / weight, 3 / weight**0.5).cdf).pvalue > 0.01
    posterior = stats.dirichlet(counts + 1 / 6)
    assert np.mean(chances, axis=1) == pytest.approx(posterior.mean(), abs=0.012)
    assert np.var(chances, axis=1) == pytest.approx(posterior.var(), rel=0.3)


@pytest.mark.parametrize("shape", [1, 30])
def test_gamma_draws(shape):
    draws = [gamma(shape, context_of(1, age, 0)) for age in range(3000)]
    assert stats.kstest(draws, stats.gamma(shape).cdf).pvalue > 0.01
