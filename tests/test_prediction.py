import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_allclose
from spying import RING, discounted, episodes, spied, windows

import poise

TARGET = np.array([[0.7, 0.3, 0], [0.1, 0.1, 0.8], [0, 1, 0], [0.3, 0.3, 0.4], [1, 0, 0]])
A, G = 0.2, 0.9


def predicted(off_policy, **settings):
    behaviour = "random" if off_policy else None
    found, steps = spied(poise.predict, RING, TARGET, behaviour=behaviour, gamma=G, **settings)
    assert all(
        np.isclose(step.ratio, 3 * TARGET[step.s] if off_policy else 1).any() for step in steps
    )
    return found.values[0], steps


@pytest.mark.parametrize("algo", ["td", "monte-carlo"])
def test_with_no_settings_the_values_are_right_to_a_hundredth_of_their_range(algo):
    found = poise.predict("random-walk-19", "random", algo=algo, seed=500)
    true = {state: state / 10 - 1 for state in range(1, 20)}
    assert found.exact == pytest.approx(true)
    assert {state: found.value(0)(state) for state in true} == pytest.approx(true, abs=0.018)
    assert found.errors.item() == pytest.approx(
        np.std(found.values[0, 1:20] - [*true.values()]), abs=0.005
    )


@pytest.mark.parametrize("off_policy", [False, True])
@pytest.mark.parametrize("n", [1, 3])
def test_n_step_td(off_policy, n):
    (found, steps), v = predicted(off_policy, n_steps=n, alpha=A), np.zeros(5)
    for last, stretches in windows(steps, n):
        rest = last.goes * v[last.then]
        for stretch in stretches:
            total = rest
            for step in reversed(stretch):  # the book's equation 7.13
                total = step.ratio * (step.r + G * total) + (1 - step.ratio) * v[step.s]
            v[step.s] += A * (total - v[step.s])
    assert_allclose(found, v, atol=1e-10)


@pytest.mark.parametrize("off_policy", [False, True])
def test_td_lambda(off_policy):
    found, steps = predicted(off_policy, lam=0.7, trace_length=12, alpha=0.05)
    v, z = np.zeros((2, 5))
    for step in steps:
        z = step.ratio * (G * 0.7 * z + step.x)
        v += 0.05 * (step.r + G * step.goes * v[step.then] - v[step.s]) * z
        z *= not step.done
    assert_allclose(found, v, atol=1e-10)


def test_true_online_td_is_the_online_lambda_return():
    settings = {"lam": 0.7, "traces": "true-online", "trace_length": 12, "alpha": A}
    found, steps = predicted(False, steps=None, episodes=6, **settings)
    v = np.zeros(5)
    for episode in episodes(steps):
        first, ahead = v, []
        for h, last in enumerate(episode, 1):
            ahead.append(last.goes * v[last.then])
            v = first.copy()
            for t in range(h):
                returns = [discounted(episode[t : k + 1], ahead[k], G) for k in range(t, h)]
                weights = 0.7 ** np.arange(h - t) * np.r_[[0.3] * (h - t - 1), 1]
                v[episode[t].s] += A * (weights @ returns - v[episode[t].s])
    assert_allclose(found, v, atol=1e-10)


@pytest.mark.parametrize("first_visit", [False, True])
@pytest.mark.parametrize("sampling", [None, "ordinary", "weighted"])
def test_monte_carlo(first_visit, sampling):
    settings = {"first_visit": first_visit, "sampling": sampling, "max_steps": 999}
    found, steps = predicted(bool(sampling), algo="monte-carlo", **settings)
    sums, weights = np.zeros((2, 5))
    for episode in episodes(steps):
        for t, step in enumerate(episode):
            if not first_visit or step.s not in [earlier.s for earlier in episode[:t]]:
                ratio = np.prod([later.ratio for later in episode[t:]])
                sums[step.s] += ratio * discounted(episode[t:], 0, G)
                weights[step.s] += ratio if sampling == "weighted" else 1
    assert_allclose(found[:4], sums[:4] / weights[:4], atol=1e-10)


@pytest.mark.usefixtures("uncompiled")
def test_n_past_the_end_is_monte_carlo_and_one_step_is_td():
    def values(**settings):
        return poise.predict(
            "random-walk", "random", preset="textbook", episodes=20, alpha=0.1, **settings
        ).values

    assert_allclose(values(n_steps=2000), values(algo="monte-carlo"), atol=1e-14)
    assert np.array_equal(values(n_steps=1), values())
    assert not np.allclose(values(n_steps=2), values())


@pytest.mark.parametrize("options", [{}, {"algo": "monte-carlo"}])
def test_off_policy_values_have_the_gamblers_ruin_form(options):
    found = poise.predict(
        "random-walk", lambda s: [0.3, 0.7], behaviour="random", steps=2e6, **options
    )
    ruin = (1 - (3 / 7) ** np.arange(1, 6)) / (1 - (3 / 7) ** 6)
    assert found.values[0, 1:6] == pytest.approx(ruin, abs=0.02)


@pytest.mark.usefixtures("uncompiled")
def test_every_form_of_a_policy_is_the_same_policy():
    forms = [
        lambda state: "right",
        lambda state: (0, 1),
        lambda state: {"right": 1.0},
        dict.fromkeys(range(1, 6), "right"),
        dict.fromkeys(range(1, 6), np.array([0, 1])),
        [1] * 7,
        [[0, 1]] * 7,
    ]
    for policy in forms:
        found = poise.predict(
            "random-walk", policy, algo="monte-carlo", starts=[2], episodes=1, gamma=0.5
        )
        assert found.values[0, 1:6].tolist() == [0, 1 / 8, 1 / 4, 1 / 2, 1]
        assert found.exact[1] == 1 / 16


@pytest.mark.usefixtures("uncompiled")
def test_a_task_with_no_model_is_asked_as_it_goes():
    def step(state, action, rng):
        return state + 1, rng.normal(action, 0.01), state == 2

    task = poise.Problem(step, start=0, actions=lambda state: [1, 3] if state else [1])
    found = poise.predict(
        task, lambda s: 3 if s else 1, behaviour="random", algo="monte-carlo", steps=600, gamma=1
    )
    assert [found.value(0)(state) for state in range(3)] == pytest.approx([7, 6, 3], abs=0.01)
    assert (found.exact, np.isnan(found.errors).all()) == (None, True)
    with pytest.raises(poise.PoiseError, match="action 3 in state 0, where that is illegal"):
        poise.predict(task, lambda state: 3, steps=10)


@pytest.mark.usefixtures("uncompiled")
def test_a_continuous_states_value_is_that_of_gymnasiums_episodes():
    def pump(state):
        return 2 if state[1] >= 0 else 0

    env, returns = gymnasium.make("MountainCar-v0"), []
    for seed in range(10):
        (state, _), steps, ended = env.reset(seed=seed), 0, False
        start = state
        while not ended:
            (state, _, ended, *_), steps = env.step(pump(state)), steps + 1
        returns.append((start, -steps))
    found = poise.predict("gym:MountainCar-v0", pump, algo="monte-carlo", gamma=1, episodes=20)
    assert [found.value(0)(s) for s, _ in returns] == pytest.approx(
        [r for _, r in returns], rel=0.15
    )


@pytest.mark.parametrize(
    ("policy", "options", "cause"),
    [
        (lambda s: "up", {}, "'up', which is no action"),
        (lambda s: [0.5, 0.6], {}, "sum to 1"),
        (lambda s: 1 / 0, {}, "in state 1, fails with ZeroDivisionError"),
        ({1: "left"}, {}, "in state 2, fails with KeyError"),
        ("greedy", {}, "a policy is 7 actions"),
        ("random", {"behaviour": lambda s: "left"}, "'right' in state 1, and the behaviour never"),
        ("random", {"sampling": "weighted"}, "needs monte-carlo and a behaviour"),
        ("random", {"algo": "sarsa"}, "choose from td, monte-carlo"),
        ("random", {"algo": "monte-carlo", "n_steps": 2}, "n_steps does not apply"),
        ("random", {"epsilon": 0.1}, "epsilon does not apply"),
        ("random", {"starts": [6]}, "no episode can start in 6"),
    ],
)
def test_a_senseless_prediction_is_refused_with_the_reason(policy, options, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.predict("random-walk", policy, **options)


def test_a_mazes_actions_go_by_their_names_too():
    assert poise.policy_values(poise.Maze("S.G"), lambda _: "right")[0] == pytest.approx(90)
    with pytest.raises(poise.PoiseError, match="those are up, down, left, right"):
        poise.policy_values("maze", lambda _: "east")


@pytest.mark.parametrize("starts", [3, [], "A"])
def test_starts_is_a_list_of_states(starts):
    with pytest.raises(poise.PoiseError, match="list of one or more"):
        poise.predict("random-walk", "random", starts=starts)
