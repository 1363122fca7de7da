"""Each verdict: where it is said it is true by another reckoning, and elsewhere it is not said."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from scipy import stats
from scipy.stats import mannwhitneyu

import poise
from poise.domains.gym.table import TAXI
from poise.engine.curves import SINGLE, Curve
from poise.evaluation.examples import Check, Example
from poise.evaluation.statistics import Estimate, curve_band
from poise.lab.session import Session, opening
from poise.lab.shared import curve_of
from poise.reports import comparison
from poise.reports.examples import examples_report

DETOUR = "A xo\n    \n...."  # 3 steps through the trap, or 5 around it


def verdict(*arguments, **options):
    return comparison.verdict(*arguments, **options).text


@pytest.fixture
def said(command):
    return lambda line: " ".join(command(line).out.split())


def test_the_optimum_is_at_the_runs_own_discount(command):
    facts = json.loads(command("train maze --set discount=0.5 --out run.npz --json").out)
    assert facts["optimum"]["value"] == 100 * 0.5**5
    report = poise.report("run.npz", poise.train("maze"))
    starts = [report.tables[name].rows[0] for name in ("values-optimal", "values-optimal-2")]
    assert [max(row[2:]) for row in starts] == pytest.approx([3.125, 59.049])
    run = poise.train(poise.MDP([[[1]]], [[1]]), discount=0.8, steps=9, max_steps=7)
    optimum = poise.evaluate(run).optimum
    assert (optimum.value, optimum.best_return) == pytest.approx((5, 7))


def test_what_is_said_of_a_path(said):
    Path("map.txt").write_text(DETOUR)
    out = said("train map.txt")
    assert "reaches the treasure in 5 steps; the best path takes 5." in out
    assert "is 100, exactly" in out
    assert not any(words in out for words in ("through", "costs more", "at discount", "of it"))
    out = said("train map.txt --set discount=0.5")
    assert "in 3 steps, through 1 trap; at discount 0.5, the optimal path takes 3." in out
    assert "best path" not in out
    out = said("train map.txt --set max_steps=2")
    assert "reaches no treasure." in out


def test_a_share_of_the_optimum_is_given_only_where_it_means_something(said):
    run = poise.train("gym:FrozenLake-v1", steps=50_000, out="run.npz")
    assert f"reaches {poise.evaluate(run).scores[0].returns / 0.744190:.1%} of it" in said(
        "evaluate run.npz"
    )
    assert "of it" not in said(f"train gym:{TAXI} --steps 9")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "The greedy policy is optimal: 5 steps, return 100."),
        ({"discount": 0.5}, "The greedy policy is optimal: 3 steps, return 95."),
        (
            {"steps": 1},
            "The greedy policy misses the treasure. The optimum is 5 steps, return 100,",
        ),
        ({"max_steps": 2}, "the optimal policy gets no treasure within 2 steps."),
        ({"slip": 0.1, "steps": 50_000}, "If traps never vanished, the optimum would be"),
    ],
)
def test_the_labs_verdict(options, words):
    (frame,) = Session(opening(poise.train(poise.Maze(DETOUR), **options))).tick([], 0)
    said = f"{frame['panels'][0]['verdict']} {frame['optimum']}"
    assert words in said
    assert ("is optimal" in said) == ("is optimal" in words)


def test_a_steady_swing_never_settles(said):
    tried = poise.evaluate("lqr", delay=0.06, angle=5)
    angles = np.degrees(tried.responses()[0].states[-250:, 2])
    assert angles.std() > 2
    assert tried.verdicts[0].measures[0].angle.settling_time is None
    assert "It never settles" in said("evaluate lqr --delay 0.06 --angle 5")
    assert "never" not in said("evaluate lqr")
    assert "LQR passes all 14 standard trials" in said("evaluate lqr")


@pytest.mark.parametrize("duration", [19.9, 19.94, 19.98, 20.02, 20.06, 20.1])
def test_nor_does_it_by_ending_at_the_right_moment(duration):
    (result,) = poise.evaluate("lqr", delay=0.06, angle=5, duration=duration).verdicts
    assert result.restless == ("own",)


def test_a_trial_that_fell_has_no_settled_values(said):
    (result,) = poise.evaluate("lqr", pushes=[40]).verdicts
    (measures,) = result.measures
    assert measures.position.final_rms is measures.position.settling_time is result.position is None
    out = said("evaluate lqr --push 40")
    assert "LQR falls in 1 of 1 trials" in out
    assert "It settles" not in out


def test_a_pole_that_stays_down_is_not_said_to_fall_or_to_be_up(said):
    out = said("evaluate pid --task swingup --set position_pid=0,0,0 --set angle_pid=0,0,0")
    assert out.count("not up") == 7
    assert "up for good" not in out
    assert "not up" not in said("evaluate lqr --push 40")


@pytest.mark.parametrize(
    ("plant", "motor"), [("cartpole", "force_limit"), ("rotary", "voltage_limit")]
)
def test_a_stronger_motor_makes_no_trial_harder(plant, motor):
    usual, strong = (poise.evaluate("lqr", task=plant, **rig) for rig in ({}, {motor: 30}))
    assert strong.benches[0].testbed.trials() == usual.benches[0].testbed.trials()
    assert strong.verdicts[0].passed


def test_a_trial_that_lqr_fails_too_is_not_held_against_a_seed(said, balanced):
    balanced.save("run.npz")
    lqr = poise.evaluate("lqr", force_limit=1.5).verdicts[0].failures
    for result in poise.evaluate(balanced, force_limit=1.5).verdicts:
        assert set(result.lqr_fails_too) == {*result.failures} & {*lqr} != set()
        assert not {*result.faults} & {*lqr}
    assert "LQR fails these too" in said("evaluate run.npz --set force_limit=1.5")
    assert "LQR fails" not in said("evaluate run.npz")


def test_a_studys_conclusion_follows_its_trials():
    def conclusion(*learners, **options):
        return " ".join(
            poise.study("pendulum", learners=learners, seeds=1, **options).said("Conclusion")
        )

    good = conclusion("lqr", "pid")
    assert "LQR and PID passed every standard trial" in good
    angles = [poise.evaluate(name).verdicts[0].angle for name in ("lqr", "pid")]
    assert f"to {max(angles):.3g} deg ({['LQR', 'PID'][np.argmax(angles)]})" in good
    assert not any(words in good for words in ("fell", "never", "fails", "No controller"))
    poor = conclusion("lqr", "textbook", force_limit=1.5)
    falls = len(poise.evaluate("lqr", force_limit=1.5).verdicts[0].falls)
    for words in (
        "No controller passed",
        f"LQR fell in {falls} of",
        "LQR fails these too",
    ):
        assert words in poor
    assert "Among those" not in poor
    loose = {"position_pid": (0.002, 0, 0.0001)}  # it swings to and fro along the track
    assert poise.evaluate("pid", **loose).verdicts[0].restless
    assert "PID stayed up but never settled" in conclusion("pid", **loose)


def test_a_chattering_force_is_drawn_as_it_was_applied():
    run = poise.train("cartpole", preset="textbook", steps=100_000)
    report = poise.report(run)
    for line, response in zip(
        [
            line
            for line in report.figures["response-angle-1"].axes[2].lines
            if line.get_marker() != "x"
        ],
        poise.evaluate(run).trials.responses(),
        strict=False,
    ):
        drawn = line.get_ydata()
        assert np.array_equal(drawn, response.drives[: len(drawn)])
    assert set(drawn) == {-10, 10}


GOOD, BAD = np.arange(10.0, 18), np.arange(8.0)


@pytest.mark.parametrize(
    ("ours", "theirs", "words"),
    [
        (GOOD[:4], BAD[:4], "too few seeds to tell"),
        (GOOD[:2], BAD, "too few seeds to tell"),
        (GOOD, BAD, "a is better than b"),
        (GOOD * 1e-14, BAD * 1e-14, "a is better than b"),
        (BAD, GOOD, "a is worse than b"),
        (BAD + 0.5, BAD, "these seeds cannot tell a from b"),
    ],
)
def test_a_contest_says_what_the_seeds_can_tell(ours, theirs, words):
    text = verdict("return", {"a": ours, "b": theirs})
    kinds = ("too few", "better", "worse", "these seeds cannot", "do not differ")
    assert words in text
    assert [kind for kind in kinds if kind in text] == [kind for kind in kinds if kind in words]
    low, high = stats.ttest_ind(ours, theirs, equal_var=False).confidence_interval()
    assert f"is {ours.mean() - theirs.mean():.4g} (95% interval {low:.4g} to {high:.4g})" in text


def test_only_equal_runs_do_not_differ_and_less_may_be_better():
    assert "do not differ" in verdict("return", {"a": BAD * 0, "b": BAD * 0})
    assert "a is better than b" in verdict("length", {"a": BAD, "b": GOOD}, sign=-1)


def test_an_interval_on_three_seeds_still_covers_95_per_cent():
    estimates = map(Estimate.of, np.random.default_rng(0).normal(size=(1000, 3)))
    assert np.mean([e.low < 0 < e.high for e in estimates]) == pytest.approx(0.95, abs=0.02)


def test_runs_with_other_limits_are_said_to_have_them():
    runs = [poise.train("maze", max_steps=limit) for limit in (30, 40, 30)]
    assert "limits: 30 and 40 steps" in poise.report(*runs[:2]).said("Comparison")[0]
    assert "limits" not in poise.report(*runs[::2]).said("Comparison")[0]


def test_a_textbook_value_that_is_missed_is_named():
    example = Example("Cliff", "", [Check("near", 1, 1.1, 0.2), Check("far", 1, 1.3, 0.2)])
    (text,) = examples_report([example]).said("Conclusion")
    assert text.startswith("1 of 2 values agree")
    assert text.endswith("These do not: Cliff: far.")


@pytest.mark.parametrize("along", ["steps", "episodes"])
def test_a_curve_has_no_jump_where_its_bins_begin(along):
    """Episodes of 1 and 99 steps take turns, so the mean over episodes is 50 throughout."""
    lengths, sizes = np.r_[[1.0, 99] * 500, [50] * 200], np.r_[[1] * SINGLE, [64] * 200]
    curve = Curve(sizes.cumsum(), (lengths * sizes).cumsum(), lengths, lengths, 0 * lengths)
    band = curve_band([curve], "lengths", along)
    assert band.mean[band.x > getattr(curve, along)[400]] == pytest.approx(50, rel=0.03)
    assert curve.in_even_stretches(20) == pytest.approx(50, rel=0.01)


def test_the_labs_curve_is_the_mean_over_episodes():
    run = poise.prepare("maze", preset="textbook", epsilon=0.9, episodes=3000)
    lengths = np.array([episode.steps for episode in poise.episodes(run)])
    ends, means = map(np.array, curve_of(run, "episodes"))
    assert np.diff(ends, prepend=0) @ means == pytest.approx(lengths.sum(), rel=1e-3)
    assert means[:50] == pytest.approx(
        [part.mean() for part in np.split(lengths, ends.astype(int))[:50]], abs=0.01
    )


class Rough(NamedTuple):
    dry: float = 0.0
    kink: float = 0.0
    turn: float = 0.0

    def rates(self, state, force):
        _, velocity, angle, spin = state
        drag = self.dry * np.sign(velocity) + self.kink * abs(velocity) + 0.1 * velocity
        return velocity, force - drag, spin, 20 * np.sin(angle + self.turn) + 2 * force


def test_only_the_smooth_part_of_a_plant_is_linearised(caplog):
    smooth = poise.analyze(poise.Balance(Rough()))
    assert not smooth.left_out + caplog.text
    rough = poise.analyze(poise.Balance(Rough(dry=0.5)))
    assert "jump where velocity is 0" in caplog.text
    assert rough.as_dict()["left_out"]
    turned = poise.analyze(poise.Balance(Rough(turn=2 * np.pi)))  # its sine loses a tiny angle
    for analysis in (rough, turned):
        np.testing.assert_allclose(analysis.A, smooth.A, rtol=1e-6)
    assert not turned.left_out
    with pytest.raises(poise.PoiseError, match="no one slope where velocity is 0"):
        poise.analyze(poise.Balance(Rough(kink=0.5)))


@pytest.mark.parametrize(("shift", "doubted"), [(0, False), (7, True), (20, False)])
def test_a_contest_says_when_its_interval_and_its_test_disagree(shift, doubted):
    theirs = np.arange(30.0)
    ours = theirs + shift * 0.85
    assert (0.01 < mannwhitneyu(ours, theirs).pvalue < 0.03) == doubted
    assert ("does not confirm it" in verdict("return", {"a": ours, "b": theirs})) == doubted
