"""Success is defined or absent, and a sampled score says how sure it is."""

import json

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers

import poise
from poise.evaluation.intervals import mean_interval, share_interval, student

# A fair gambler stakes 1 from 2 of 4, and is paid 1 on reaching 4.
GAMBLER = [
    np.eye(5) * [[1], [0], [0], [0], [1]]
    + 0.5 * np.diag([0, 1, 1, 1], 1)
    + 0.5 * np.diag([1, 1, 1, 0], -1)
]
PRIZE = [[0], [0], [0], [0.5], [0]]


class Lottery(gymnasium.Env):
    """Pays 10 three times in ten, whatever is done, and shows whether it did."""

    observation_space, action_space = spaces.Discrete(2), spaces.Discrete(1)

    def __init__(self, tells=False):
        self.tells = tells

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        won = self.np_random.random() < 0.3
        return int(won), 10.0 * won, True, False, {"is_success": True} if self.tells and won else {}


@pytest.mark.skipif(gymnasium.__version__ == "1.2.0", reason="its lake has no reward_schedule")
@pytest.mark.parametrize("wrap", [lambda env: env, gymnasium.Wrapper])
def test_walking_into_a_hole_is_no_success(wrap):
    lake = gymnasium.make(
        "FrozenLake-v1", desc=["HSFFG"], is_slippery=False, reward_schedule=(0, 0, -1)
    )
    (score,) = poise.evaluate(poise.train(wrap(lake), steps=5000)).scores
    assert (score.length, score.success) == (1, 0)


@pytest.mark.parametrize(
    "mdp", [poise.MDP(GAMBLER, PRIZE, start=2), poise.MDP([np.eye(2)[::-1]], [[1], [0]])]
)
def test_success_that_nobody_defined_is_null_and_not_shown(command, mdp):
    run = poise.train(mdp, steps=100, seeds=2, out="run.npz")
    facts = json.loads(command("evaluate run.npz --json").out)
    assert facts["runs"][0]["success"] is facts["optimum"]["success"] is None
    assert "success" not in command("evaluate run.npz").out + str(run.facts())
    assert "success (%)" not in poise.report(run).tables["summary"].headings
    sweep = poise.sweep({"task": mdp, "seeds": 2, "steps": 9, "grid": {"epsilon": [0.1]}})
    assert dict(zip(*sweep.rows()[:2], strict=True))["success"] is None
    assert "success (%)" not in sweep.report.tables["ranking"].headings


@pytest.mark.parametrize("success", [{4}, 4, np.array([4]), lambda capital: capital == 4])
def test_the_user_defines_success(command, success):
    gambler = poise.MDP(GAMBLER, PRIZE, start=2, success=success)
    assert poise.solve(gambler).score == pytest.approx((0.5, 4, 0.5))
    poise.train(poise.MDP(GAMBLER, PRIZE, start=1), success=success, steps=100, out="run.npz")
    assert "25.0%" in command("evaluate run.npz").out
    assert "75.0%" in command("evaluate run.npz --set success=0").out


def test_an_episode_that_is_cut_off_in_a_goal_succeeds():
    solution = poise.solve(poise.MDP(GAMBLER, PRIZE, start=2, success={2}), max_steps=4)
    assert solution.score[2] == solution.best_success == 0.25


@pytest.mark.parametrize(
    "success", [{5}, "yes", [True, False], lambda state: state.goal, print, str]
)
def test_a_success_that_makes_no_sense_is_refused(success):
    with pytest.raises(poise.PoiseError, match="success"):
        poise.MDP(GAMBLER, PRIZE, success=success)


def test_success_in_an_environment_is_told_and_never_guessed():
    def scored(env, **options):
        return poise.evaluate(poise.train(env, steps=10, **options)).scores[0]

    assert scored(Lottery()).success is None
    for score in (scored(Lottery(tells=True)), scored(Lottery(), success=lambda shown: shown == 1)):
        assert score.success == pytest.approx(score.returns / 10)
        assert score.success_interval[0] < 0.3 < score.success_interval[1]


def test_a_function_is_passed_again_or_success_is_unknown():
    def right(state):
        return state[0] > -1.3

    run = poise.train("gym:MountainCar-v0", steps=10, success=right, out="run.npz")
    assert poise.evaluate(poise.resume(run, steps=20)).scores[0].success == 1
    assert poise.evaluate("run.npz").scores[0].success is None
    assert poise.evaluate("run.npz", success=right).scores[0].success == 1


def test_a_wrapped_pole_that_falls_is_no_success_however_it_is_paid():
    pole = wrappers.TransformReward(gymnasium.make("CartPole-v1"), lambda reward: -reward)
    run = poise.train(pole, steps=10, ranges=(2.4, 3, 0.21, 3))
    assert poise.evaluate(run).scores[0].success == 0


@pytest.mark.long
def test_blackjack_is_scored_on_enough_hands_to_tell(command):
    run = poise.train("gym:Blackjack-v1", steps=60_000, out="run.npz")
    assert run.q.shape == (1, 704, 2)
    assert [run.policy(0)(hand) for hand in ((20, 10, 0), (8, 10, 0))] == [0, 1]
    (facts,) = json.loads(command("evaluate run.npz --json").out)["runs"]
    low, high = facts["interval"]
    assert -0.15 < low < -0.0431
    assert high - low < 0.025
    assert facts["success"] is None


def test_seeds_meet_their_own_episodes_and_their_intervals_cover_the_truth(command):
    """The trap's price is so small that the optimum for traps that last is the truth."""
    maze = poise.Maze("S.x\n...\n..G", slip=0.5, trap_reward=-1e-9, step_reward=-3)
    run = poise.prepare(maze, seeds=100)
    run.q[:] = poise.solve(maze).q
    scores, truth = poise.evaluate(run).scores, poise.solve(maze).score[0]
    assert len({score.returns for score in scores}) > 90
    assert np.mean([s.interval[0] < truth < s.interval[1] for s in scores]) >= 0.89
    assert poise.evaluate(run.only(7)).scores[0] == scores[7]
    assert "95% interval" in command(f"evaluate {run.only(0).save()}").out
    assert "interval" not in command("train maze").out


def test_intervals_agree_with_scipy():
    from scipy import stats

    samples = np.random.default_rng(0).normal(size=7)
    assert mean_interval(samples) == pytest.approx(
        stats.ttest_1samp(samples, 0).confidence_interval()
    )
    assert student(99) == pytest.approx(stats.t.ppf(0.975, 99), rel=2e-4)
    for wins in (0, 16, 100):
        wilson = stats.binomtest(wins, 100).proportion_ci(method="wilson")
        assert share_interval(wins / 100, 100) == pytest.approx(wilson)
