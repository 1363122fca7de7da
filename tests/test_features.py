import numpy as np
import pytest
from numpy.testing import assert_allclose
from spying import RING, spied

import poise

CAR = {"preset": "textbook", "steps": 300, "alpha": 0.01}


@pytest.mark.parametrize(
    "rows", [np.eye(5)[:, :2] - 0.5, np.eye(5) * 2, np.eye(2)[[0, 0, 1, 1, 0]]]
)
def test_semi_gradient_q_learning(rows):
    run, steps = spied(poise.train, RING, features=lambda state: rows[state], alpha=0.05, gamma=0.9)
    w = np.zeros((rows.shape[1], 3))
    for step in steps:
        assert any(np.array_equal(step.x, row) for row in rows)
        w[:, step.a] += (
            0.05
            * (step.r + 0.9 * step.goes * max(step.next_x @ w) - step.x @ w[:, step.a])
            * step.x
        )
    assert_allclose(run.q[0], w, atol=1e-12)
    again = poise.load(run.save())
    assert_allclose(again.table(0)[:4], (rows @ w)[:4], atol=1e-12)
    assert [again.policy(0)(s) for s in range(4)] == (rows @ w).argmax(axis=1)[:4].tolist()
    assert poise.evaluate(again).scores == [poise.evaluate(rows @ w, task=RING).score]


def test_one_feature_for_each_state_is_the_table():
    plain, featured = (spied(poise.train, RING, features=f)[0] for f in (None, np.eye(5)))
    assert np.array_equal(plain.q, featured.q)


def test_a_line_fits_the_random_walk():
    found = poise.predict("random-walk-19", "random", features=lambda s: (1, s / 20), steps=3e6)
    assert found.run.q.ravel() == pytest.approx([-1, 2], abs=0.05)


def waves(state):
    return 1.0, state[0], 10 * state[1]


@pytest.mark.usefixtures("uncompiled")
def test_features_of_a_continuous_state_must_be_passed_again():
    run = poise.train("gym:MountainCar-v0", features=waves, out="car.npz", **CAR)
    assert run.policy(0)((-0.5, 0.01)) == np.argmax([1, -0.5, 0.1] @ run.q[0])
    assert np.array_equal(poise.load("car.npz").q, run.q)
    for use in (poise.evaluate, poise.resume, poise.Run.policy):
        with pytest.raises(poise.PoiseError, match="pass them again"):
            use(poise.load("car.npz"))
    resumed = poise.resume(poise.load("car.npz", features=waves), steps=400)
    assert np.array_equal(
        resumed.q, poise.train("gym:MountainCar-v0", features=waves, **CAR | {"steps": 400}).q
    )
    with pytest.raises(poise.PoiseError, match="cannot be exported"):
        poise.export(run, out="car.h")


def test_compiled_features_give_what_called_ones_do():
    compiled = poise.inline(lambda state: (1.0, state[0], 10 * state[1]))
    fast = poise.train("gym:MountainCar-v0", features=compiled, **CAR)
    assert_allclose(
        fast.q, poise.train("gym:MountainCar-v0", features=waves, compiled=False, **CAR).q
    )


@pytest.mark.parametrize(
    ("task", "features", "cause"),
    [
        (RING, lambda s: [1] * (s + 1), "state 1 has 2 features, and others have 1"),
        (RING, lambda s: [np.nan], "list finite numbers"),
        (RING, lambda s: [1] * 65, "over 64"),
        (RING, lambda s: [0, 0], "all 0"),
        (RING, lambda s: s.x, "features fails with AttributeError"),
        (RING, np.eye(3), "a row for each state"),
        ("gambler", lambda s: [1, s], "some actions are illegal"),
        ("gym:Blackjack-v1", lambda s: [1], "no exact model"),
        ("gym:MountainCar-v0", poise.inline(lambda s: (1, s[0])), "tuple of floats"),
    ],
)
def test_bad_features_are_refused_with_the_reason(task, features, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.prepare(task, features=features)


def test_a_run_with_fewer_features_than_states_opens_again(uncompiled):
    run = poise.train("maze", features=lambda s: (1, s / 45), steps=300, out="few.npz")
    assert (poise.load("few.npz").q == run.q).all()


def test_a_resume_takes_the_same_features_again_and_no_others(uncompiled):
    poise.train("gym:MountainCar-v0", features=lambda s: (1, s[0]), steps=5, out="line.npz")
    with pytest.raises(poise.PoiseError, match="other features"):
        poise.resume("line.npz", features=lambda s: (1, s[1]), steps=9)
    assert poise.resume("line.npz", features=lambda s: (1, s[0]), steps=9).steps == [9]
