"""From a `step` function to its model, or to the reason why it has none."""

import bisect
import random
import runpy
from collections import Counter
from math import comb, exp, factorial
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse, stats

import poise
from poise.domains.finite import walk

EXAMPLES = sorted((Path(__file__).parents[1] / "examples" / "problems").glob("*.py"))


def outcomes_of(task, slot):
    table, (states, _) = task.outcomes, task.labels
    rows = range(table.first[slot], table.first[slot + 1])
    found = Counter()
    for at in rows:
        key = states.values[table.targets[at]], round(table.rewards[at], 9), bool(table.endings[at])
        found[key] += table.chances[at]
    return found


def law_of(draw):
    task = poise.Problem(lambda s, a, rng: (draw(rng), 0, True), start="go", actions=[0]).task
    slot = task.state("go")[0]
    return {state: chance for (state, *_), chance in outcomes_of(task, slot).items()}


def shuffled(rng):
    rng.shuffle(items := [1, 2, 3])
    return tuple(items[:1])


def tosses(rng):
    count = 0
    while rng.random() < 0.25:
        count += 1
    return count


def spent(rng):
    left = rng.random()
    return next(n for n, share in enumerate((0.2, 0.3, 1)) if (left := left - share) < 0)


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        (lambda rng: rng.integers(2), {0: 0.5, 1: 0.5}),
        (lambda rng: rng.integers(1, 2, endpoint=True), {1: 0.5, 2: 0.5}),
        (lambda rng: rng.integers(1, 7, size=2).sum(), {2: 1 / 36, 7: 1 / 6}),
        (lambda rng: rng.choice(["a", "b", "c"], p=[0.3, 0, 0.7]), {"a": 0.3, "c": 0.7}),
        (lambda rng: tuple(rng.choice([(0, 1), (1, 0)]) * 2), {(0, 2): 0.5}),
        (lambda rng: tuple(rng.choice(3, 2, replace=False)), {(0, 1): 1 / 6, (2, 1): 1 / 6}),
        (lambda rng: rng.binomial(4, 0.3), {2: comb(4, 2) * 0.3**2 * 0.7**2}),
        (lambda rng: (rng.binomial(0, 0.3), rng.binomial(2, 1), rng.poisson(0)), {(0, 2, 0): 1}),
        (lambda rng: rng.poisson(3), {k: exp(-3) * 3**k / factorial(k) for k in (0, 3, 12)}),
        (lambda rng: rng.geometric(0.5), {1: 0.5, 3: 0.125}),
        (lambda rng: rng.hypergeometric(2, 3, 2), {2: 0.1}),
        (lambda rng: int(rng.permutation(3)[0]), {0: 1 / 3}),
        (shuffled, {(3,): 1 / 3}),
        (tosses, {0: 0.75, 2: 0.75 / 16}),
        (spent, {0: 0.2, 1: 0.3, 2: 0.5}),
        (lambda rng: ((u := rng.random()) > 0.2, np.float64(0.5) >= u), {(True, True): 0.3}),
        (lambda rng: bisect.bisect([0.1, 0.4], rng.random()), {0: 0.1, 1: 0.3, 2: 0.6}),
        (lambda rng: int(rng.uniform(-1.5, 2.5)), {-1: 0.125, 0: 0.5, 2: 0.125}),
        (lambda rng: int((rng.random(3) < 0.5).sum()), {3: 0.125}),
        (lambda rng: 1 - rng.random() < 0.1, {True: 0.1}),
    ],
)
def test_each_draw_has_its_own_law(draw, law, monkeypatch):
    monkeypatch.setattr("poise.domains.problem.finding.CHECKS", 200)
    found = law_of(draw)
    assert sum(found.values()) == pytest.approx(1, abs=1e-11)
    assert {value: found[value] for value in law} == pytest.approx(law, rel=1e-9)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
@pytest.mark.long
def test_an_examples_model_and_optimum(path):
    """Against real calls, and against value iteration in SciPy. The benchmarks make more calls."""
    assert len(path.read_text().splitlines()) < 30
    problem, rng = runpy.run_path(str(path))["task"], np.random.default_rng(1)
    task, functions = problem.task, problem.functions
    (first, targets, chances, rewards), actions = task.problem.model, task.actions
    for state in rng.choice(task.live, 3):
        action = rng.choice(np.flatnonzero(rewards[state] > -np.inf))
        law, own = outcomes_of(task, state * len(actions) + action), task.observation((state,))
        calls = (functions.checked(own, actions[action], rng) for _ in range(400))
        seen = Counter((there, round(paid, 9), ended) for there, paid, ended in calls)
        assert seen.keys() <= law.keys()
        likeliest, chance = law.most_common(1)[0]
        assert stats.binomtest(seen[likeliest], 400, min(chance, 1)).pvalue > 1e-5

    moves, values = sparse.csr_array((chances, targets, first), (rewards.size, len(rewards))), 0
    for _ in range(110):
        values = (
            rewards + 0.8 * (moves @ (values + 0 * rewards.max(1))).reshape(rewards.shape)
        ).max(1)
    found = poise.solve(problem, discount=0.8)
    assert list(found.values.values()) == pytest.approx(
        values[task.live], abs=found.accuracy * abs(values).max()
    )


def example(name):
    return runpy.run_path(str(EXAMPLES[0].with_stem(name)))["task"]


def test_the_gambler_has_the_books_values():
    solution = poise.solve("gambler")
    assert [solution.values[s] for s in (25, 50, 75)] == pytest.approx([0.16, 0.4, 0.64])
    assert (solution.policy[50], list(solution.q[2])) == (50, [1, 2])


@pytest.mark.parametrize("name", ["forest", "river_swim", "gambler"])
@pytest.mark.long
def test_the_default_reaches_the_optimum(name):
    task = name if name in poise.catalogue()["tasks"] else example(name)
    found = poise.evaluate(poise.train(task, seeds=2, seed=500))
    assert min(score.returns for score in found.scores) > 0.98 * found.optimum.best_return
    assert name != "forest" or found.optimum.score[0] == pytest.approx(1536, abs=1)


@pytest.mark.parametrize(("times", "plus"), [(1e-9, 0), (1e9, 0), (1, -1000), (-1, 0)])
def test_the_default_minds_neither_the_size_of_rewards_nor_their_sign(times, plus):
    forest = example("forest").functions

    def step(*arguments):
        age, reward, ended = forest.step(*arguments)
        return age, times * reward + plus, ended

    problem = poise.Problem(step, start=0, actions=forest.actions)
    run = poise.train(problem, seed=500)
    best = poise.solve(problem, discount=run.settings["discount"])
    assert {age: run.policy(0)(age) for age in range(1, 9)}.items() <= best.policy.items()
    assert max(run.values(0)[0].values()) == pytest.approx(
        best.value, rel=0.05, abs=1e-2 * abs(times)
    )


def test_the_default_discounts_only_where_a_state_can_recur():
    found = [poise.prepare(example(name)).settings["discount"] for name in ("put_option", "forest")]
    assert found == [1, 0.998]


OWN = np.random.default_rng(0)


class Die:
    def __init__(self):
        self.rng = np.random.default_rng(0)

    def step(self, state, action, rng):
        return 0, float(self.rng.random() < 0.01), True


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (lambda s, a, rng: (0, rng.normal(), True), "rng.normal"),
        (lambda s, a, rng: (0, rng.random(), True), "uniform draw as a number"),
        (lambda s, a, rng: (0, rng.random() < rng.random(), True), "uniform draw as a number"),
        (lambda s, a, rng: (0, random.random() < 1e-9, True), "another generator"),
        (lambda s, a, rng: (0, np.random.rand() < 1e-9, True), "another generator"),
        (lambda s, a, rng: (0, OWN.random() < 1e-9, True), "another generator"),
        (Die().step, "another source of randomness"),
        (lambda s, a, rng: (0, rng.integers(10**9), True), "over 200,000 ways"),
        (lambda s, a, rng: (0, rng.integers(2).item(), True), "cannot follow"),
    ],
)
def test_what_cannot_be_followed_claims_no_optimum(step, reason, monkeypatch):
    monkeypatch.setattr("poise.domains.problem.sampled.SURVEY_STEPS", 100)
    with pytest.raises(poise.PoiseError, match=f"no exact answer.*{reason}"):
        poise.solve(poise.Problem(step, start=0, actions=[0]))


def noisy_sticks(left, take, rng):
    """Two at a time pays best."""
    return left - take, rng.normal(3 * (take == 2), 0.1), left == take


def sticks():
    return poise.Problem(noisy_sticks, start=7, actions=lambda left: range(1, min(3, left) + 1))


@pytest.mark.long
def test_a_sampled_problem_learns_says_why_and_opens_without_its_code(caplog):
    problem, options = sticks(), {"steps": 6000, "seeds": 2}
    whole = poise.train(problem, **options)
    assert "no optimum is known, because it uses rng.normal" in caplog.text
    facts = poise.evaluate(whole).as_dict()
    assert (facts["exact"], "optimum" in facts) == (False, False)
    assert facts["runs"][0]["return"] == pytest.approx(9, abs=0.1)
    assert [whole.policy(1)(left) for left in (4, 2, 1)] == [2, 2, 1]
    assert whole.values(1) == poise.train(problem, steps=6000, seed=1).values(0)

    path = poise.prepare(problem, **options).learn(until=0.501).save()
    assert list(poise.load(path).values(0)[2]) == [1, 2]
    with pytest.raises(poise.PoiseError, match="pass it again"):
        poise.resume(path)
    assert poise.resume(path, task=sticks()).values(0) == whole.values(0)


def test_a_sampled_table_that_fills_up_says_which_state():
    def step(state, action, rng):
        return state + (action and rng.normal() > -1), action, state > 3 and not action

    with pytest.raises(poise.PoiseError, match=r"state \d+ is one more than max_states=60"):
        poise.train(poise.Problem(step, start=0, actions=[0, 1]), max_states=60)


def test_a_sampled_problem_has_the_actions_that_come_late():
    def step(cell, action, rng):
        return (cell + 1) * (action == "on"), rng.normal(), action == "cash"

    problem = poise.Problem(
        step, start=0, actions=lambda cell: ["cash"] if cell == 40 else ["on", "back"]
    )
    assert problem.actions == ["on", "back", "cash"]


def at_two(answer):
    return lambda s, a, rng: answer(rng) if (s, a) == (2, "b") else (min(s + 1, 3), 0, s == 3)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda rng: (1, 0), r"must give \(next_state, reward, terminated\)"),
        (lambda rng: (1, 0, False, False, {}), "must give"),
        (lambda rng: None, "must give"),
        (lambda rng: ([1], 0, False), "not hashable"),
        (lambda rng: (np.zeros(2), 0, False), "not hashable"),
        (lambda rng: (1, np.nan, False), "not a finite number"),
        (lambda rng: (1, "1", False), "not a finite number"),
        (lambda rng: (1, 0, None), "True or False"),
        (lambda rng: (rng.choice(2, p=[0.5, 0.4]), 0, False), "sum to"),
        (lambda rng: (1 / 0, 0, False), "ZeroDivisionError.*in test_problems.py, line"),
        (lambda rng: (rng.randint(2), 0, False), "no attribute 'randint'"),
        (lambda rng: (1 if rng.random() > 1e-7 else int("x"), 0, False), "ValueError"),
    ],
)
def test_a_bad_step_is_named_with_its_state_and_action(answer, cause):
    with pytest.raises(poise.PoiseError, match=f"action 'b' in state 2.*{cause}"):
        poise.train(poise.Problem(at_two(answer), start=0, actions=["a", "b"]))


def onward(state, action, rng):
    return state + 1, 0, False


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"outcomes": lambda s, a: [(0.5, s, 0, True)]}, "action 0 in state 0 sum to 0.5"),
        ({"outcomes": lambda s, a: [(2, s, 0, True), (-1, s, 0, True)]}, "probability -1"),
        ({"outcomes": lambda s, a: [(1, s, 0)]}, r"must give \(probability, next_state"),
        ({"step": onward, "actions": lambda s: range(2 - s)}, "state 2 has no legal action"),
        ({"step": onward, "actions": lambda s: 3}, "actions of state 0 are 3"),
        ({"step": onward, "actions": "left"}, r"\['left'\]"),
        ({"step": lambda state, action: []}, "as outcomes="),
        ({"step": onward, "actions": 3}, r"range\(4\)"),
        ({"step": onward, "start": [0]}, "not hashable"),
        ({"step": onward}, "over 50,000 states.*action 0 in state"),
        ({"step": lambda s, a, rng: (s + "ab", 0, False), "start": ""}, "grow without end"),
        ({"step": lambda s, a, rng: ((s,), 0, False)}, "grow without end"),
        ({"step": lambda s, a, rng: (s + rng.normal(), 0, False)}, "most steps lead to a new"),
        ({"step": onward, "outcomes": onward}, "either step or outcomes"),
        ({"step": onward, "discont": 1}, "unknown setting"),
    ],
)
def test_a_bad_problem_gets_one_message(options, cause, monkeypatch):
    monkeypatch.setattr(walk, "MAX_STATES", 50_000)
    with pytest.raises(poise.PoiseError, match=cause):
        poise.train(poise.Problem(**{"start": 0, "actions": [0]} | options))


def test_states_without_end_show_in_about_one_call_each(monkeypatch):
    monkeypatch.setattr(walk, "MAX_STATES", 200_000)
    calls = Counter()

    def queue(length, action, rng):
        calls.update(["step"])
        return max(0, length + rng.integers(-1, 2) * (action == 2)), 0, False

    with pytest.raises(poise.PoiseError, match="no end"):
        poise.solve(poise.Problem(queue, start=0, actions=range(3)))
    assert calls["step"] < 20_000 * 9 + 2 * 180_000


def test_a_long_corridor_is_no_problem_without_end():
    def step(cell, action, rng):
        return cell + 1, 1, cell == 50_000

    assert poise.solve(poise.Problem(step, start=1, actions=[0]), discount=1).value == 50_000


@pytest.mark.parametrize(
    ("step", "start", "actions", "cause"),
    [
        (lambda s, a, rng: (s + s, 0, False), "x", [0], "grow without end"),
        (lambda s, a, rng: (s, 0, False), 0, range(10**12), "up to 1,000,000 actions"),
        (lambda s, a, rng: (s, 0, False), 0, lambda s: range(10**12), "up to 1,000,000 actions"),
    ],
)
def test_what_would_fill_the_memory_is_refused_first(step, start, actions, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.solve(poise.Problem(step, start=start, actions=actions))
