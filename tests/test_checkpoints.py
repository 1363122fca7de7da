import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from spying import MOVES, PAYS, RING

import poise
from poise.domains.gym.table import TAXI

SHORT = {"preset": "textbook", "gamma": 0.9, "seeds": 2, "compiled": False}


def test_checkpoints_do_not_change_a_run():
    plain, kept = (poise.train("gym:FrozenLake-v1", seeds=2, checkpoints=n) for n in (None, 100))
    assert np.array_equal(plain.q, kept.q)
    frame = kept.to_frame()
    assert frame["steps"].tolist() == list(range(30_000, 3_000_001, 30_000)) * 2
    assert frame["seed"].tolist() == [0] * 100 + [1] * 100
    assert (
        frame.iloc[[99, 199], :5].to_numpy().tolist()
        == plain.to_frame().iloc[:, :5].to_numpy().tolist()
    )
    assert frame["cumulative_regret"].isna().all()  # its episodes start anywhere


@pytest.mark.parametrize("unit", ["steps", "episodes"])
def test_each_measure_is_that_of_a_run_that_stops_there(unit):
    frame, q = poise.train(RING, checkpoints=3, **{unit: 100}, **SHORT).to_frame(), np.zeros((5, 3))
    for _ in range(400):
        q = PAYS + 0.9 * (MOVES @ q.max(axis=1)).T
    best = poise.solve(RING).best_return
    for place, budget in enumerate((34, 67, 100)):
        run, row = poise.train(RING, **{unit: budget}, **SHORT), frame.iloc[3 + place]
        policy, values = run.q[1].argmax(axis=1), np.zeros(5)
        for _ in range(12):
            values = PAYS[range(5), policy] + MOVES[policy, range(5)] @ values
        assert row.to_dict() == pytest.approx(
            {
                "seed": 1,
                "steps": run.steps[1],
                "episodes": run.episodes[1],
                "return": values[0],
                "regret": best - values[0],
                "cumulative_regret": np.sum(best - run.curve(1).returns),
                "q_error": np.sqrt(np.mean((run.q[1] - q)[:4] ** 2)),
            }
        )


@pytest.mark.usefixtures("uncompiled")
def test_what_cannot_be_known_is_not_given():
    frame = poise.train("bandit", steps=20, checkpoints=2).to_frame()
    assert frame[["regret", "cumulative_regret", "q_error"]].isna().all(axis=None)
    frame = poise.train(RING, algo="reinforce", steps=20).to_frame()
    assert (frame["q_error"].isna().all(), frame["regret"].notna().all()) == (True, True)


def test_the_error_leaves_out_illegal_actions_and_states_that_never_occur():
    run = poise.prepare(f"gym:{TAXI}", gamma=0.9)
    live = run.task.model.live
    run.q[:, live] = poise.solve(f"gym:{TAXI}", discount=0.9).q[live] + 2
    assert run.to_frame()["q_error"].item() == pytest.approx(2)


def test_checkpoints_last_through_a_pause_a_file_and_a_larger_budget():
    whole = poise.train(RING, steps=100, checkpoints=4, **SHORT).to_frame()
    path = poise.prepare(RING, steps=100, checkpoints=4, **SHORT).learn(until=0.6).save()
    assert poise.load(path).to_frame()["steps"].tolist() == [25, 50] * 2
    assert_allclose(poise.resume(path, compiled=False).to_frame(), whole)
    longer = poise.resume(path, steps=300, compiled=False).to_frame()
    assert longer["steps"].tolist() == [25, 50, 75, 100, 150, 200, 250, 300] * 2
    assert_allclose(longer[:4], whole[:4])
    late = poise.resume(
        poise.train(RING, steps=100, **SHORT), steps=120, checkpoints=2, compiled=False
    )
    assert late.to_frame()["steps"].tolist() == [110, 120] * 2
    with pytest.raises(poise.PoiseError, match="more than the budget"):
        poise.prepare(RING, steps=10, checkpoints=11)


@pytest.mark.usefixtures("uncompiled")
def test_a_seed_that_stops_early_has_its_last_table_at_the_rest():
    run = poise.train(poise.Maze("S.G"), checkpoints=3, max_steps=3)
    assert run.steps[0] < run.settings["steps"] * 2 / 3
    assert run.to_frame()["steps"].tolist()[1:] == [run.steps[0]] * 2


@pytest.mark.usefixtures("uncompiled")
def test_sweeps_and_reports_have_the_runs_own_measures():
    plan = {
        "task": RING,
        "seeds": 2,
        "steps": 60,
        "preset": "textbook",
        "grid": {"alpha": [0.1, 0.5]},
    }
    run = poise.train(RING, seeds=2, steps=60, preset="textbook", alpha=0.5, checkpoints=3)
    swept = poise.sweep(plan, checkpoints=3, jobs=1)
    frame = swept.to_frame()
    assert frame[frame["alpha"] == 0.5].iloc[:, 2:].reset_index(drop=True).equals(run.to_frame())
    assert "checkpoints-regret" in swept.report.figures
    rows = poise.report(run).tables["checkpoints-q-error"].rows
    assert [row[2] for row in rows] == pytest.approx(
        run.to_frame().groupby("steps")["q_error"].mean().tolist()
    )
    plain = poise.sweep(plan, jobs=1)
    assert list(plain.to_frame().columns) == plain.rows()[0]
    assert "Checkpoints" not in plain.report.sections


def test_a_frame_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(poise.PoiseError, match="extra 'frames'"):
        poise.prepare(RING).to_frame()


def test_curves_are_the_episodes_that_every_seed_has_finished():
    run = poise.train(RING, steps=100, **SHORT)
    for quantity in ("returns", "lengths", "steps"):
        singly = [getattr(run.curve(n), quantity)[: run.episodes.min()] for n in range(2)]
        assert np.array_equal(run.curves(quantity), singly)
