import os
import re
from pathlib import Path

import numpy as np
import pytest
from browser import chromium
from matplotlib.figure import Figure
from pages import AWKWARD, rows
from PIL import Image

import poise
from poise.evaluation.statistics import band
from poise.reports.document import Report, Table
from poise.reports.formats.columns import parts

pytestmark = pytest.mark.long


def test_figures_and_data_are_files_too(study):
    _, folder, report = study
    expected = {"forces", "learning-trials", "stages-1", "response-pole_mass-1", "recovery-map"}
    assert report.figures.keys() >= expected
    for name, figure in report.figures.items():
        assert isinstance(figure, Figure)
        assert (folder / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert "<svg" in (folder / f"figures/{name}.svg").read_text(encoding="utf-8")
    starts = [r for r in rows(folder / "data/response-angle-1.csv") if r["time (s)"] == "0.0"]
    assert [float(start["angle (deg)"]) for start in starts] == [3, 6] * 2


def test_the_summary_and_conclusion_tell_the_truth(study):
    _, folder, report = study
    summary = {row["controller"]: row for row in rows(folder / "data/summary.csv")}
    conclusion = report.sections["Conclusion"][0].text
    assert "LQR passed every standard trial" in conclusion
    for name in ("SARSA", "Textbook"):
        run = poise.load(folder / f"runs/{name.lower()}.npz")
        passed = sum(verdict.passed for verdict in poise.evaluate(run).verdicts)
        assert run.settings["track_limit"] == 0.35
        assert int(summary[name]["pass the trials"]) == passed
        assert (f"{name} passed them on {passed} of 3" in conclusion) == (passed < 3)
    assert summary["Textbook"]["steps on the plant"] == "1000000"


def test_a_report_on_mazes_keeps_names_as_text(command):
    names = ["=1+$x_$ & 'a'", "plain"]
    for name, preset in zip(names, ("textbook", "default"), strict=True):
        poise.train("maze", preset=preset, seeds=5, out=f"{name}.npz")
    assert command(f'report "{names[0]}.npz" plain.npz').status == 0
    page = Path("report-1.html").read_text(encoding="utf-8")
    assert "=1+$x_$ &amp; &#39;a&#39;" in page
    assert 'id="values-2"' in page
    summary = rows("report-1_files/data/summary.csv")
    assert [row["run"] for row in summary] == ["'" + names[0], "plain"]
    assert float(summary[1]["length"]) == 6


def test_a_report_on_a_pendulum_has_lqr_beside_it(balanced):
    summary = poise.report(balanced).tables["summary"]
    assert [row[:3] for row in summary.rows] == [["q-learning", 4, 4], ["LQR", 1, 1]]
    with pytest.raises(poise.PoiseError, match="runs of one task"):
        poise.report(balanced, poise.train("maze"))


def test_the_recovery_map_shows_every_controllers_edge(study):
    cells = rows(study.folder / "data/recovery-map.csv")
    for name in {cell["controller"] for cell in cells}:
        shares = np.array([float(c["share recovered"]) for c in cells if c["controller"] == name])
        assert 0.02 < shares.mean() < 0.8
        assert not shares.reshape(25, 25)[[0, -1]].any()
    rig = {"track_limit": 0.35, "sample_time": 0.005, "duration": 10}
    for cell in [cell for cell in cells if cell["controller"] == "LQR"][::29]:
        lean, spin = (
            float(cell[f"initial {k}"]) for k in ("angle (deg)", "angular velocity (deg/s)")
        )
        (response,) = poise.evaluate("lqr", start=[0, 0, lean, spin], **rig).responses()
        assert float(cell["share recovered"]) == (not response.fell)


def test_each_experiments_measures_follow_from_its_curves(study):
    measures = rows(study.folder / "data/measures-angle.csv")
    samples = [r for path in study.folder.glob("data/response-angle-*") for r in rows(path)]
    assert len(measures) == 4 * 2
    for found in measures:
        key = found["controller"], f"angle {found['trial'][1:]}"
        own = [list(r.values())[2:] for r in samples if (r["controller"], r["trial"]) == key]
        time, _, angle, force = np.array(own, float).T
        if time[-1] < 20:
            assert set(list(found.values())[2:]) == {""}
            continue
        expected = {
            "overshoot of angle (deg)": max(0, -angle.min()),
            "steady error of angle (deg)": np.sqrt(np.mean(angle[time > 15] ** 2)),
            "effort (N)": np.sqrt(np.mean(force[:-1] ** 2)),
        }
        if found["settling time of angle (s)"]:
            expected["settling time of angle (s)"] = time[abs(angle) > 2][-1] + 0.005
        assert {k: float(found[k]) for k in expected} == pytest.approx(expected, abs=1e-4)


def test_steps_survived_are_drawn_against_the_trials_number(study):
    lengths = poise.load(study.folder / "runs/textbook.npz").curves("lengths")
    points = [
        r for r in rows(study.folder / "data/learning-episodes.csv") if r["run"] == "Textbook"
    ]
    assert [float(point["trial number"]) for point in points[:3]] == [1, 2, 3]
    assert [float(point["mean"]) for point in points[:3]] == pytest.approx(lengths.mean(axis=0)[:3])


def test_a_mazes_report_shows_the_greedy_result_beside_the_optimum(mazes):
    lengths = rows(mazes.folder / "data/greedy-lengths.csv")
    own = [row for row in lengths if row["run"] == f"'{AWKWARD}"]
    assert {float(row["optimum"]) for row in lengths} == {6}
    assert [float(row["mean"]) for row in (own[0], own[-1])] == [30, 6]
    for row in rows(mazes.folder / "data/greedy-returns.csv")[3:12:2]:
        # With constant rates, a shorter run is the start of a longer one.
        short = poise.train("maze", seeds=8, steps=round(float(row["steps"])))
        assert float(row["mean"]) == np.mean([score.returns for score in short.scores()])
        assert float(row["optimum"]) == 100
    assert "no greedy curve" not in " ".join(mazes.report.said("Learning"))


def test_a_greedy_curve_is_only_ever_the_runs_own():
    run = poise.train("maze", preset="textbook")
    run.q[0, 10, 0] += 1
    report = poise.report(run)
    assert "no greedy curve for q-learning" in report.said("Learning")[0]
    assert "greedy-returns" not in report.figures
    early = poise.prepare("maze", preset="textbook", steps=900, checkpoints=3).learn(until=0.1)
    assert "no greedy curve" in poise.report(early).said("Learning")[0]
    kept = poise.train("maze", preset="textbook", steps=900, checkpoints=3)
    kept.q[0, 10, 0] += 1
    assert [row[1] for row in poise.report(kept).tables["greedy-returns"].rows] == [300, 600, 900]


def test_a_value_maps_cells_have_the_colours_of_its_bar(mazes):
    figure = mazes.report.figures["values-optimal"]
    panel, picture = figure.axes[0], Image.open(mazes.folder / "figures/values-optimal.png")

    def colour(axes, point):
        x, y = axes.transData.transform(point) * picture.width / figure.bbox.width
        return picture.getpixel((x, picture.height - y))[:3]

    for cell in rows(mazes.folder / "data/values-optimal.csv")[1:4]:
        row, column, *values = map(float, cell.values())
        on_bar = colour(panel.child_axes[0], (0.5, max(values)))
        assert colour(panel, (column + 0.35, row + 0.35)) == pytest.approx(on_bar, abs=4)


def test_figures_fit_a_page_and_their_curves_differ_in_black_and_white(written):
    for figure in written.report.figures.values():
        assert np.all(figure.get_size_inches() <= (5.8, 8))
        for panel in figure.axes:
            named = [line for line in panel.lines if not line.get_label().startswith("_")]
            looks = {(str(line._unscaled_dash_pattern), line.get_marker()) for line in named}
            assert len(looks) == len(named)


def test_a_wide_table_comes_in_parts_that_lose_nothing():
    table = Table("wide", ["name", *"abcdefghijklmnopqrst"], [["row", *range(10**6, 10**6 + 20)]])
    found = parts(table)
    assert len(found) > 1
    assert all(part.headings[0] == "name" and sum(part.widths) <= 1.001 for part in found)
    assert [h for part in found for h in part.headings[1:]] == table.headings[1:]
    assert len(parts(Table("narrow", "ab", [[1, 2]]))) == 1


def test_a_smaller_study_leaves_nothing_of_the_last_one():
    poise.study("textbook", only="3.2,3.5", out="book", to="docx,tex", jobs=1)
    Path("book/figures/mine.pdf").write_text("mine")
    poise.study("textbook", only="3.2", out="book", jobs=1)
    left = {path.name for path in Path("book").rglob("*.*")}
    assert {name for name in left if not name.startswith("figure-3.2")} == {
        "report.html",
        "report.mat",
        "counts.csv",
        "mine.pdf",
    }
    assert "figure-3.2.pdf" not in left


@pytest.mark.parametrize("kind", ["docx", "tex"])
def test_an_edited_document_is_never_replaced_or_deleted(kind):
    report, path = Report("A title", "", {}), Path(f"page.{kind}")
    report.write("page.html", to=kind)
    report.write("page.html", to=kind)
    path.write_bytes(edited := path.read_bytes() + b"% mine")
    with pytest.raises(poise.PoiseError, match="--force"):
        report.write("page.html", to=kind)
    report.write("page.html")
    assert path.read_bytes() == edited


def test_a_report_on_several_runs_scores_and_tries_each_seed_once(balanced, monkeypatch):
    from poise.evaluation import comparison, trials

    judged, scored = [], []
    judge, scores = trials.judge, poise.Run.scores
    for module in (trials, comparison):
        monkeypatch.setattr(module, "judge", lambda *a: judged.append(a[0]) or judge(*a))
    monkeypatch.setattr(poise.Run, "scores", lambda *a: scored.append(a[0]) or scores(*a))
    poise.report(balanced.only(0), balanced.only(1))
    assert (len(scored), len(judged)) == (2, 2 + 2)  # and LQR, as entrant and as the reference


def test_a_sweep_says_what_its_seeds_can_and_cannot_tell():
    def said(seeds):
        plan = {
            "task": "maze",
            "preset": "textbook",
            "grid": {"episodes": [1, 500]},
            "seeds": seeds,
        }
        return poise.sweep(plan).report.said("Conclusion")[1]

    assert (
        "too few seeds to tell (it takes 5 of each). The difference of their means is 100"
        in said(3)
    )
    assert "the winner is better than the runner-up" in said(8)
    with pytest.raises(poise.PoiseError, match="to needs out"):
        poise.sweep({"task": "maze", "seeds": 1, "grid": {"episodes": [1]}}, to="docx")


def test_a_band_is_a_95_per_cent_interval():
    found = band(np.arange(1000), np.random.default_rng(0).normal(size=(60, 1000)))
    assert np.mean((found.low < 0) & (found.high > 0)) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("study pendulm", "did you mean pendulum?"),
        ("study pendulum --learners lqr,sarza", "did you mean sarsa?"),
        ("study pendulum --vary colour --values 1", "unknown plant setting"),
        ("study pendulum --vary pole_mass --values=-1", "pole_mass cannot be -1"),
        ("study pendulum --learners lqr --set epsilon=0", "nor any chosen learner"),
        ("report missing.npz", "cannot read"),
        ("study pendulum --to doc", "did you mean docx?"),
        ("study pendulum --to docx,pdf", "unknown format 'pdf'"),
        ("study textbook --language fr", "choose from en, zh"),
        ("report missing.npz --to tex --out 5%.html", "LaTeX cannot read a file whose name has %"),
    ],
)
def test_bad_input_is_refused_before_any_work(command, line, cause):
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not os.listdir()


def test_the_page_asks_for_nothing_else(study):
    with chromium() as browser:
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: requests.append(message.text))
        page.goto(study.page.as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 20)")
        assert [url for url in requests if not url.startswith("data:")] == [page.url]


def test_a_report_says_what_the_settings_alone_would_hide():
    def said(run, section="Summary"):
        return " ".join(poise.report(run).said(section))

    run = poise.prepare("maze", preset="textbook", steps=1000).learn(until=0.3)
    assert "It is unfinished, and stands at step 300." in said(run)
    assert not re.search("unfinished|Until|changes", said(run.learn()))
    assert "Until step 1,000, it had epsilon=0.1" in said(poise.resume(run, epsilon=0.5))
    assert "changes after 1,000 steps" in said(poise.train("blocking-maze", steps=1500))
    assert said(run, "Values and policy") == ""
    actor = poise.report(poise.train("maze", algo="actor-critic", preset="textbook"))
    assert "holds preferences" in actor.said("Values and policy")[0]
    bars = [actor.figures[f"values-{name}"].axes[0].child_axes[0] for name in (1, "optimal")]
    assert [bar.get_ylabel() for bar in bars] == ["preference", "state value"]
    average = poise.train("access-control", algo="differential-q", steps=5000)
    assert "only their differences count" in said(average, "Values and policy")


def test_a_study_describes_the_rig_and_the_cost_that_it_used(study):
    options = {"lqr_q": [5, 0, 2000, 20], "lqr_r": 2, "delay": 0.002, "input": "acceleration"}
    report = poise.study("pendulum", learners=["lqr"], **options)
    summary = dict(
        zip(report.tables["summary"].headings, report.tables["summary"].rows[0], strict=True)
    )
    assert summary["cost ratio"] == 1
    measures = (
        poise.evaluate("lqr", **options | {"delay": None, "rig_delay": 0.002}).verdicts[0].measures
    )
    efforts = [each.effort for each in measures if not each.trial.startswith("pole")]
    assert summary["RMS acceleration (m/s²)"] == pytest.approx(np.mean(efforts))
    for words in ("observer", "flaws of a real rig: delay", "servo"):
        assert words in " ".join(report.said("Model"))
        assert words not in " ".join(study.report.said("Model"))


def test_a_swing_up_is_not_reported_as_balancing(study):
    report = poise.study("pendulum", plant="swingup", learners=["energy"])
    assert (report.title[:11], study.report.title[:9]) == ("Swinging up", "Balancing")
    assert "starts hanging" in report.said("Summary")[0]
    assert not re.search("hanging|link", study.report.said("Summary")[0])
    assert "initial angle (deg)" not in report.tables["margins"].headings


def test_a_push_that_was_the_hardest_tried_is_only_a_bound():
    report = poise.study("pendulum", learners=["lqr", "pid"], force_limit=100, angle_limit=60)
    *pushes, hardest = (row[3] for row in report.tables["margins"].rows)
    assert max(pushes) == hardest
    assert f"at least {hardest:g} N" in report.said("Conclusion")[1]
    assert "at least" not in poise.study("pendulum", learners=["lqr", "pid"]).said("Conclusion")[1]
