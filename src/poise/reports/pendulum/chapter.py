"""The whole report on a pendulum."""

import numpy as np

from poise.control.analysis import Analysis
from poise.domains.balance.trial import Testbed
from poise.drawing import shapes
from poise.evaluation.comparison import Findings
from poise.evaluation.statistics import band, curve_band
from poise.reports import charts
from poise.reports.animation import Frame, gif
from poise.reports.common import settings_table
from poise.reports.page import Film, Item, Report
from poise.reports.pendulum import model, responses, robustness, summary

BAND = "The line is the mean over seeds, and the band its 95% interval."
FRAME_TIME = 0.08  # seconds


def chapter(title: str, analysis: Analysis, findings: list[Findings]) -> Report:
    entrants = [found.entrant for found in findings]
    sections: dict[str, list[Item]] = {
        "Summary": summary.summary(findings),
        "Model": model.model(analysis),
        "Analysis": model.analysis_of(analysis),
        "Learning": _learning(findings) + responses.stages(findings),
        "Responses": responses.experiments(findings),
        "Robustness": robustness.robustness(findings),
        "Animation": [_film(findings)],
        "Conclusion": summary.conclusion(findings),
        "Settings": [settings_table({e.name: (e.settings, e.aids) for e in entrants})],
    }
    subtitle = (
        "Every controller has the same input limit and sample time, and meets the same trials."
    )
    return Report(title, subtitle, sections)


def _learning(findings: list[Findings]) -> list[Item]:
    items: list[Item] = []
    entrants = [found.entrant for found in findings]
    passing = {
        e.name: band(
            np.array([point.steps for point in e.checkpoints]),
            100 * np.array([point.passed for point in e.checkpoints]).T,
        )
        for e in entrants
        if e.checkpoints
    }
    if passing:
        caption = (
            f"The standard trials that the greedy policy passes, as it learns. {BAND} "
            "Steps are on the plant, or else table updates for a planner that is given the model."
        )
        items.append(
            charts.bands("learning-trials", passing, "steps", "trials passed (%)", caption)
        )
    lengths = {
        e.name: b for e in entrants if e.curves and (b := curve_band(e.curves, "lengths", "steps"))
    }
    if lengths:
        caption = (
            f"The length of the training episodes, which explore. {BAND} Learners differ in "
            "their starts and episode limits, and some spread-out starts cannot be saved."
        )
        items.append(
            charts.bands("learning-episodes", lengths, "steps", "episode length (steps)", caption)
        )
    return items


def _film(findings: list[Findings]) -> Film:
    rig = findings[0].rig
    trial, stride = Testbed(rig).show(), rig.steps_in(FRAME_TIME)
    played = {found.name: found.entrant.benches[0].run(trial) for found in findings}
    frames = []
    for sample in range(0, rig.steps_in(trial.duration) + 1, stride):
        scenes = {}
        for name, response in played.items():
            at = min(sample, len(response.time) - 1)
            fallen = ", fallen" if response.fell and at == len(response.time) - 1 else ""
            scenes[name + fallen] = rig.scene(tuple(response.states[at]), response.drives[at])
        frames.append(Frame(f"t = {sample * rig.sample_time:.1f} s", shapes.side_by_side(scenes)))
    caption = (
        f"Each controller from the same start{', pushed at 5 s' * bool(trial.pushes)}. "
        "The arrow is its input. The picture is not to scale."
    )
    return Film("animation", gif(frames, stride * rig.sample_time), caption)
