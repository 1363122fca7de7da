import csv
import os
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from browser import chromium
from matplotlib.figure import Figure

import poise
from poise.evaluation.statistics import band


@contextmanager
def opened(path):
    """A page in headless Chromium, and a list of what it asked for."""
    with chromium() as browser:
        page = browser.new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: requests.append(message.text))
        page.goto(Path(path).resolve().as_uri())
        yield page, requests


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    rig = {"track_limit": 0.35, "sample_time": 0.005}
    plan = {"learners": ["sarsa", "textbook", "lqr"], "angles": [3, 6], "vary": "pole_mass"}
    return folder, poise.study(
        "pendulum", out=folder, seeds=3, steps=300_000, values=[0.05, 0.3], **rig, **plan
    )


def rows(path):
    with open(path, encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_page_shows_every_figure_offline(study):
    folder, report = study
    with opened(folder / "report.html") as (page, requests):
        shown = page.eval_on_selector_all("figure.plot, figure.film", "all => all.map(f => f.id)")
        assert set(shown) == {*report.figures, "animation"}
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 20)")
        assert [url for url in requests if not url.startswith("data:")] == [page.url]


def test_figures_and_data_are_files_too(study):
    folder, report = study
    expected = {"forces", "learning-trials", "stages-1", "response-pole_mass-1", "recovery-map"}
    assert report.figures.keys() >= expected
    for name, figure in report.figures.items():
        assert isinstance(figure, Figure)
        assert (folder / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert "<svg" in (folder / f"figures/{name}.svg").read_text(encoding="utf-8")
    starts = [r for r in rows(folder / "data/response-angle-1.csv") if r["time (s)"] == "0.0"]
    assert [float(start["angle (deg)"]) for start in starts] == [3, 6] * 3


def test_the_summary_and_conclusion_tell_the_truth(study):
    folder, report = study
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
    ],
)
def test_bad_input_is_refused_before_any_work(command, line, cause):
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not os.listdir()
