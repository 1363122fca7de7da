"""n-step returns, traces and Monte Carlo, beside the book's boxes in plain NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from spying import RING, discounted, episodes, soft, spied, windows
from toys import Toy

import poise

A, G, E = 0.3, 0.9, 0.4
BOOK = {"alpha": A, "gamma": G, "epsilon": E}
CHAIN = Toy([[[(1, 1, 0)]], [[(2, 2, 0)]], [[(3, 4, 0)]], [[(0, 8, 1)]]])
TD = ["q-learning", "sarsa", "expected-sarsa", "double-q", "tree-backup"]
pytestmark = pytest.mark.usefixtures("uncompiled")


@pytest.mark.parametrize("algo", TD)
def test_two_steps_by_hand(algo):
    run = poise.prepare(CHAIN, algo=algo, n_steps=2, episodes=1, alpha=1, gamma=0.5)
    run.q[:] = 16
    expected = np.array([1 + 1 + 4, 2 + 2 + 4, 4 + 4, 8])
    assert run.learn().q.ravel() == pytest.approx(
        (expected + 16) / 2 if algo == "double-q" else expected
    )


@pytest.mark.parametrize("algo", ["sarsa", "expected-sarsa"])
@pytest.mark.parametrize("n", [1, 3])
def test_n_step_sarsa(algo, n):
    run, steps = spied(poise.train, RING, algo=algo, n_steps=n, **BOOK)
    q = np.zeros((5, 3))
    for last, stretches in windows(steps, n):
        there = q[last.then]
        rest = last.goes * (there[last.next_a] if algo == "sarsa" else soft(there, E) @ there)
        for stretch in stretches:
            pair = stretch[0].s, stretch[0].a
            q[pair] += A * (discounted(stretch, rest, G) - q[pair])
    assert_allclose(run.q[0], q, atol=1e-12)


@pytest.mark.parametrize(
    ("algo", "target"), [("tree-backup", 0), ("tree-backup", 0.2), ("q-learning", 0)]
)
def test_tree_backup_and_watkins(algo, target):
    own = {"target_epsilon": target} if algo == "tree-backup" else {}
    run, steps = spied(poise.train, RING, algo=algo, n_steps=3, **BOOK, **own)
    q = np.zeros((5, 3))
    for last, stretches in windows(steps, 3):
        rest = last.goes * soft(q[last.then], target) @ q[last.then]
        for first, *later in stretches:
            worth = rest
            for step in reversed(later):
                values, pi = q[step.s].copy(), soft(q[step.s], target)
                if algo == "q-learning" and pi[step.a]:
                    pi = np.eye(3)[step.a]
                values[step.a] = step.r + G * worth
                worth = pi @ values
            q[first.s, first.a] += A * (first.r + G * worth - q[first.s, first.a])
    assert_allclose(run.q[0], q, atol=1e-12)


def test_n_step_double_q():
    start = np.random.default_rng(0).normal(size=(2, 5, 3))  # so that there are no ties

    def train(*arguments, **settings):
        run = poise.prepare(*arguments, **settings)
        run.q[:], run.arrays["q_gap"][:] = start.mean(axis=0), (start[0] - start[1]) / 2
        return run.learn()

    (run, steps), q = spied(train, RING, algo="double-q", n_steps=3, **BOOK), start.copy()
    for last, stretches in windows(steps, 3):
        own, other = q[:: 1 - 2 * last.now.below(2, 0)]
        rest = last.goes * other[last.then, own[last.then].argmax()]
        for first, *later in stretches:
            worth = rest
            for step in reversed(later):
                best = own[step.s].argmax()
                worth = step.r + G * worth if step.a == best else other[step.s, best]
            own[first.s, first.a] += A * (first.r + G * worth - own[first.s, first.a])
    assert_allclose(run.q[0, :4], q.mean(axis=0)[:4], atol=1e-12)


def test_one_step_of_tree_backup_is_q_learning():
    tables = [
        spied(poise.train, RING, algo=a, n_steps=1)[0].q for a in ("tree-backup", "q-learning")
    ]
    assert np.array_equal(*tables)
    assert np.array_equal(tables[0], spied(poise.train, RING)[0].q)


@pytest.mark.parametrize("algo", ["sarsa", "expected-sarsa"])
def test_n_past_the_end_is_monte_carlo(algo):
    run, steps = spied(poise.train, RING, algo=algo, n_steps=1000, max_steps=1000, **BOOK)
    q = np.zeros((5, 3))
    for episode in episodes(steps):
        for t, step in enumerate(episode):
            q[step.s, step.a] += A * (discounted(episode[t:], 0, G) - q[step.s, step.a])
    assert_allclose(run.q[0], q, atol=1e-12)


@pytest.mark.parametrize("first_visit", [False, True])
def test_monte_carlo_with_exploring_starts_keeps_the_mean_of_the_returns(first_visit):
    starts = {"random_starts": True, "random_first_action": True, "epsilon": 0, "max_steps": 999}
    means = {"alpha": 1, "alpha_schedule": "per-visit", "first_visit": first_visit, "gamma": G}
    run, steps = spied(poise.train, RING, algo="monte-carlo", steps=900, **starts, **means)
    returns = {}
    for episode in episodes(steps):
        pairs = [(step.s, step.a) for step in episode]
        for t, pair in enumerate(pairs):
            if not first_visit or pair not in pairs[:t]:
                returns.setdefault(pair, []).append(discounted(episode[t:], 0, G))
    assert len({(episode[0].s, episode[0].a) for episode in episodes(steps)}) == 12
    assert [run.q[0][pair] for pair in returns] == pytest.approx([*map(np.mean, returns.values())])


FEATURES = np.array([[1, 0.5, 0], [0, 1, -0.5], [0.3, 0, 1], [0.5, 0.5, 0.5], [0, 0, 0]])


@pytest.mark.parametrize("traces", ["accumulating", "replacing", "true-online"])
@pytest.mark.parametrize("features", [None, FEATURES], ids=["table", "features"])
def test_sarsa_lambda(traces, features):
    settings = {"lam": 0.8, "traces": traces, "trace_length": 12, "features": features}
    run, steps = spied(poise.train, RING, algo="sarsa", **settings, **BOOK)
    w = np.zeros(run.q.shape[1:])
    z, old = 0 * w, 0
    for step in steps:
        x = np.outer(step.x, np.eye(3)[step.a])
        now, then = np.sum(w * x), step.goes * step.next_x @ w[:, step.next_a]
        delta, z = step.r + G * then - now, G * 0.8 * z
        if traces == "true-online":
            z += (1 - A * np.sum(z * x)) * x
            w += A * (delta + now - old) * z - A * (now - old) * x
        else:
            z = np.where(x != 0, x, z) if traces == "replacing" else z + x
            w += A * delta * z
        z, old = z * (not step.done), then
    assert_allclose(run.q[0], w, atol=1e-10)


@pytest.mark.parametrize(
    ("traces", "value"), [("accumulating", 1.5), ("replacing", 1), ("true-online", 1)]
)
def test_traces_of_a_state_that_repeats_by_hand(traces, value):
    """Two states look alike, and only the second step pays."""
    task = poise.Problem(lambda s, a, rng: (s + 1, s, s == 1), start=0, actions=[0])
    settings = {"alpha": 1, "gamma": 1, "lam": 0.5, "episodes": 1, "preset": "textbook"}
    run = poise.train(task, algo="sarsa", traces=traces, features=lambda state: 1, **settings)
    assert run.q.item() == value


def test_n_steps_takes_the_place_of_a_presets_traces():
    assert poise.prepare("cartpole", n_steps=4).settings["trace_decay"] == 0
    with pytest.raises(poise.PoiseError, match="needs no trace_decay"):
        poise.prepare("maze", n_steps=4, lam=0.5)
    with pytest.raises(poise.PoiseError, match="for SARSA"):
        poise.prepare("maze", lam=0.5, traces="true-online")
    with pytest.raises(poise.PoiseError, match="no single update"):
        next(poise.updates(poise.prepare("maze", n_steps=2)))
