import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spying import ENDLESS, RING
from test_engine import memory
from toys import Toy

import poise
from poise.agents.exploration import softmax
from poise.agents.queue import queue
from poise.agents.settings import ValueSettings
from poise.compile import Memory

# State 0 leads to state 1 for nothing. There, action 0 pays nothing and action 1 pays 1.
TWO_STEPS = Toy([[[(1, 0, 0)]] * 2, [[(0, 0, 1)], [(0, 1, 1)]]])


def choices(values, **settings):
    """Each action pays its own value and ends, so the table never changes."""
    task = Toy([[[(0, value, 1)] for value in values]])
    run = poise.prepare(task, steps=40_000, epsilon_schedule="per-visit", epsilon=0, **settings)
    run.q[:] = values
    return run.learn().process.memory.arrays["visits"][0, 0]


def test_ties_are_broken_fairly():
    assert choices([0, 0, 0, 0]) == pytest.approx([10_000] * 4, abs=350)
    assert choices([1, 0, 1, 0]) == pytest.approx([20_000, 0, 20_000, 0], abs=400)


def test_epsilon_is_spread_over_all_actions():
    task = Toy([[[(0, value, 1)] for value in (0, 0, 1, 0)]])
    run = poise.train(task, steps=40_000, epsilon=0.2, step_size=1, step_size_schedule="per-visit")
    visits = run.process.memory.arrays["visits"][0, 0]
    assert visits == pytest.approx([2000, 2000, 34_000, 2000], abs=250)


@pytest.mark.parametrize("algo", ["q-learning", "sarsa"])
def test_a_time_limit_is_not_an_ending(algo):
    loop = Toy([[[(0, 1, 0)]] * 2])
    run = poise.train(loop, algo=algo, discount=0.9, max_steps=1, steps=100_000)
    assert run.episodes[0] == 100_000
    assert run.q[0, 0] == pytest.approx([10, 10])


def first_episodes(algo, epsilon=1):
    """The tables of those seeds that took action 1 in state 1, after one episode."""
    settings = {"step_size": 0.1, "discount": 0.9, "trace_decay": 0.8, "epsilon": epsilon}
    run = poise.prepare(TWO_STEPS, algo=algo, seeds=20, episodes=1, **settings)
    run.q[:, 1] = (0, -1) if epsilon else (-2, -1)
    run.learn()
    tables = run.q[run.q[:, 1, 1] != -1]
    assert len(tables) > 3
    assert tables[:, 1, 1] == pytest.approx(-0.8)
    return tables


def test_watkins_cuts_the_trace_at_an_exploring_action():
    assert not first_episodes("q-learning")[:, 0].any()


@pytest.mark.parametrize(("algo", "epsilon"), [("sarsa", 1), ("q-learning", 0)])
def test_an_uncut_trace_carries_the_error_back(algo, epsilon):
    own_error, traced = 0.1 * 0.9 * -1, 0.144
    assert first_episodes(algo, epsilon)[:, 0].sum(axis=1) == pytest.approx(own_error + traced)


def test_no_trace_outlives_an_episode():
    task = Toy([[[(0, 1, 1)]] * 2])
    traced, plain = (poise.train(task, algo="sarsa", steps=50, trace_decay=d) for d in (0.9, 0))
    assert np.array_equal(traced.q, plain.q)


def test_a_step_size_of_one_over_visits_gives_the_sample_mean():
    coin = Toy([[[(0, 0, 1), (0, 1, 1)]]])
    run = poise.train(coin, episodes=900, step_size=1, step_size_schedule="per-visit")
    rewards = run.curve().returns
    assert set(rewards) == {0, 1}
    assert run.q[0, 0, 0] == pytest.approx(rewards.mean(), abs=1e-14)


@pytest.mark.parametrize(
    ("shape", "values"),
    [
        ("constant", [0.8, 0.8, 0.8]),
        ("linear", [0.8, 0.5, 0.2]),
        ("quadratic", [0.8, 0.35, 0.2]),
        ("exponential", [0.8, 0.4, 0.2]),
        ("per-visit", [0.2, 0.2, 0.2]),
    ],
)
def test_schedules(shape, values):
    settings = ValueSettings(epsilon=0.8, epsilon_schedule=shape, epsilon_end=0.2)
    schedule = settings.schedule("epsilon")
    assert [schedule.at(progress, 4) for progress in (0, 0.5, 1)] == pytest.approx(values)


@pytest.mark.parametrize("budget", [{"steps": 8}, {"episodes": 4}])
def test_a_schedule_follows_the_budget(budget):
    run = poise.prepare(TWO_STEPS, step_size=1, step_size_schedule="linear", **budget)
    sizes = [update.step_size for update in poise.updates(run)]
    assert sizes[::2] == pytest.approx([1, 0.75, 0.5, 0.25])


@pytest.mark.parametrize(("algo", "worth"), [("q-learning", 1), ("sarsa", 0.75)])
def test_sarsa_values_its_exploration_and_q_learning_does_not(algo, worth):
    settings = {"epsilon": 0.5, "discount": 1, "step_size": 1, "step_size_schedule": "per-visit"}
    run = poise.train(TWO_STEPS, algo=algo, steps=200_000, **settings)
    assert run.q[0, 0] == pytest.approx([worth] * 2, abs=0.02)


def test_advantage_learning_widens_the_gap_and_keeps_the_best_value():
    run = poise.train(TWO_STEPS, advantage=0.5, epsilon=1, steps=20_000)
    assert run.q[0, 1] == pytest.approx([1 - 1 / (1 - 0.5), 1])


def test_a_mirrored_table_is_symmetric(balanced):
    assert np.array_equal(balanced.q, balanced.q[:, ::-1, ::-1])


@pytest.mark.parametrize("algo", ["q-learning", "sarsa"])
def test_the_engine_makes_the_updates_of_a_plain_loop(algo):
    run = poise.prepare("maze", algo=algo, preset="textbook")
    steps, q = list(poise.updates(run)), np.zeros((45, 4))
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        future = 0 if step.ended else q[step.next_entry].max()
        if algo == "sarsa" and not step.ended:
            future = step.next_value if step.last else q[step.next_entry, following.action]
        place = step.entry, step.action
        q[place] = 0.9 * q[place] + 0.1 * (100 * (step.next_entry == 24) + 0.9 * future)
    assert q.max() > 99
    np.testing.assert_allclose(run.q[0], q, atol=1e-10)


def test_softmax_does_not_overflow():
    assert softmax((1000.0, 1001.0), 1.0, (0.0, 0.0)) == pytest.approx(
        (0.268941, 0.731059), abs=1e-6
    )
    task = Toy([[[(0, value, 1)] for value in (1000, 1001)]])
    settings = {"step_size": 1, "step_size_schedule": "per-visit", "initial_value": 1001}
    run = poise.train(task, steps=40_000, exploration="softmax", **settings)
    assert run.process.memory.arrays["visits"][0, 0] == pytest.approx([10_758, 29_242], abs=300)


def test_a_count_bonus_tries_an_action_until_its_bonus_is_spent():
    task = Toy([[[(0, value, 1)] for value in (0, 1)]])
    run = poise.train(task, steps=10_000, exploration="count-bonus", bonus=10, step_size=1)
    worse, better = run.process.memory.arrays["visits"][0, 0]
    assert 10 / np.sqrt(1 + worse) == pytest.approx(1 + 10 / np.sqrt(1 + better), abs=0.01)


def test_expected_sarsa_is_exact_with_a_step_size_of_one():
    run = poise.train(TWO_STEPS, algo="expected-sarsa", epsilon=0.5, discount=1, step_size=1)
    assert run.q[0, 0].tolist() == [0.75, 0.75]


def test_monte_carlo_learns_the_whole_return_at_once():
    chain = Toy([[[(1, 1, 0)]], [[(2, 2, 0)]], [[(0, 4, 1)]]])
    run = poise.train(chain, algo="monte-carlo", episodes=1, step_size=1, discount=0.5)
    assert run.q.ravel().tolist() == [3, 4, 4]


def test_prioritized_sweeping_needs_one_episode_for_a_corridor():
    corridor = poise.Maze("S....G", max_steps=10_000)
    run = poise.train(corridor, algo="prioritized-sweeping", preset="textbook", episodes=1, seeds=4)
    for q in run.q:
        assert q[:5, 3] == pytest.approx(100 * 0.9 ** np.arange(4, -1, -1))


@given(st.lists(st.tuples(st.integers(0, 19), st.floats(0, 1))))
def test_the_queue_gives_the_most_urgent_first(pushes):
    heap, highest = queue(Memory(1), 20), {}
    for state, priority in pushes:
        heap.push(state, priority)
        highest[state] = max(priority, highest.get(state, 0))
    popped = [heap.pop() for _ in range(heap.size[0])]
    assert sorted(popped) == sorted(highest)
    assert [highest[state] for state in popped] == sorted(highest.values(), reverse=True)


PLANNERS = {"q-iteration", "learned-model", "lspi"}
OTHER_AIMS = {"differential-sarsa": ENDLESS, "differential-q": ENDLESS, "gradient-bandit": RING}


@pytest.mark.parametrize("algo", sorted(set(poise.catalogue()["learners"]) - PLANNERS))
@pytest.mark.long
def test_every_learner_solves_its_task_and_is_the_same_uncompiled(algo, compiled):
    task = OTHER_AIMS.get(algo, "maze")
    found = poise.evaluate(run := poise.train(task, algo=algo, seeds=4))
    if task == "maze":
        assert set(found.scores) == {(100, 6, 1)}
    else:
        assert (run.q.argmax(axis=2) == found.optimum.policy)[:, :4].all()
    share = 150 / run.settings["steps"]
    both = (poise.prepare(task, algo=algo, compiled=c).learn(until=share) for c in (True, False))
    assert memory(next(both)) == memory(next(both))


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("algo", sorted(set(poise.catalogue()["learners"]) - PLANNERS))
def test_every_learner_resumes_exactly(algo):
    options = {"algo": algo, "seeds": 2, "steps": 101}
    paused = poise.prepare(ENDLESS, **options).learn(until=0.5).save()
    assert memory(poise.resume(paused)) == memory(poise.train(ENDLESS, **options))


@pytest.mark.parametrize("task", ["gym:FrozenLake-v1", "blackjack", "windy-grid"])
@pytest.mark.long
def test_monte_carlo_comes_most_of_the_way_from_random_to_optimal(task):
    found = poise.evaluate(poise.train(task, algo="monte-carlo", seeds=8, seed=500))
    random = poise.policy_values(task, "random", discount=1, iterations=found.task.max_steps)
    starts, live = found.task.model.problem.starts, found.task.model.live
    floor = starts[live] @ [random[found.task.observation((row,))] for row in live]
    best = found.optimum.best_return
    assert min(score.returns for score in found.scores) > floor + 0.95 * (best - floor)


@pytest.mark.parametrize(
    ("task", "options", "cause"),
    [
        ("cartpole", {"algo": "dyna-q", "table": "grid"}, "needs table=cells"),
        ("cartpole", {"table": "tiles"}, "symmetric"),
        ("maze", {"algo": "q-iteration"}, "poise solve"),
        ("maze", {"algo": "monte-carlo", "trace_decay": 0.5}, "trace_decay"),
        ("maze", {"algo": "prioritized-sweeping", "step_size": 0.5}, "step_size"),
        ("maze", {"exploration": "softmax", "epsilon": 0.1}, "needs exploration=epsilon-greedy"),
        ("maze", {"temperature": 2}, "needs exploration=softmax"),
        ("maze", {"table": "tiles"}, "table"),
    ],
)
def test_a_senseless_combination_is_refused_with_the_reason(task, options, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.train(task, **options)


@pytest.mark.usefixtures("uncompiled")
def test_an_adaptive_step_follows_a_trend_and_averages_noise():
    def learned(rewards, steps, ended=1):
        task = Toy([[[(0, reward, ended) for reward in rewards]]])
        run = poise.prepare(task, steps=steps, step_size=1, adaptive_steps=True)
        return [update.step_size for update in poise.updates(run)], run.q[0, 0, 0]

    sizes, value = learned([1e6], 400, ended=0)  # a value that keeps lagging, on its way to 1e8
    assert sizes[:2] == pytest.approx([6 / 6, 6 / 7])
    assert (min(sizes[50:]) > 0.95, value) == (True, pytest.approx(1e8 * (1 - 0.99**400), rel=0.01))
    sizes, value = learned([-1, 3], 1500)
    assert (np.median(sizes[1000:]) == pytest.approx(6 / 1255, rel=0.2), value) == (
        True,
        pytest.approx(1, abs=0.3),
    )


@pytest.mark.usefixtures("uncompiled")
def test_centering_learns_the_common_part_at_once():
    options = {"discount": 0.999, "steps": 400, "epsilon": 1}
    task = Toy([[[(0, 1, 0)], [(0, 0, 0)]]])
    assert poise.train(task, centering=True, **options).q[0, 0] == pytest.approx(
        [1000, 999], abs=0.1
    )
    assert poise.train(task, **options).q.max() < 50


def test_a_step_size_that_is_given_is_not_adapted():
    settings = poise.prepare("gym:FrozenLake-v1", alpha=0.2, epsilon_end=0).settings
    assert (settings["adaptive_steps"], settings["step_size"]) == (False, 0.2)
