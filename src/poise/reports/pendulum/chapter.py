"""The whole report on a pendulum."""

import re

import numpy as np

from poise.control.analysis import Analysis, listed
from poise.domains.balance.testbeds import testbed_of
from poise.drawing import shapes
from poise.evaluation.comparison import Entrant, Findings
from poise.evaluation.statistics import band, curve_band
from poise.plants.rig import Rig
from poise.reports import charts
from poise.reports.animation import Frame, gif
from poise.reports.common import settings_table
from poise.reports.page import Film, Item, Plot, Report, Table
from poise.reports.pendulum import model, responses, robustness, summary

BAND = "The line is the mean over seeds, and the band its 95% interval."
FRAME_TIME, FRAMES = 0.08, 250  # seconds, and so many in a trial's duration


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
    items += [_gains(e, findings[0].rig) for e in entrants if e.gains and e.lqr_gain is not None]
    lengths = {
        e.name: b for e in entrants if e.curves and (b := curve_band(e.curves, "lengths", "steps"))
    }
    if lengths:
        caption = (
            f"The length of the training episodes, which explore. {BAND} Learners differ in "
            "their starts and episode limits, and some spread-out starts cannot be saved."
        )
        plot = charts.bands(
            "learning-episodes", lengths, "steps", "episode length (steps)", caption
        )
        for panel in plot.figure.axes:
            panel.set_ylim(0, 1.05 * max(each.dataLim.y1 for each in plot.figure.axes))
        items.append(plot)
    return items


def _gains(entrant: Entrant, rig: Rig) -> Plot:
    lqr, rows = np.asarray(entrant.lqr_gain), list[list[object]]()
    figure, axes = charts.grid(1, 1, 3.2)
    for place, history in enumerate(entrant.gains):
        errors = 100 * np.linalg.norm(history[:, 1:] - lqr, axis=1) / np.linalg.norm(lqr)
        axes[0, 0].plot(
            history[:, 0] * rig.sample_time, errors, ".-", lw=0.8, color=charts.LINES[0]["color"]
        )
        rows += [[place, *row] for row in np.column_stack([history, errors]).tolist()]
    axes[0, 0].set(xlabel="experience (s)", ylabel="gap from LQR's gain (%)", yscale="log")
    caption = (
        f"How the gain of {entrant.name} comes to LQR's, after each episode of each seed. The "
        f"first seed ends at ({listed(entrant.gains[0][-1, 1:], 5)}), and LQR has "
        f"({listed(lqr, 5)})."
    )
    name = "gains-" + re.sub(r"\W+", "-", entrant.name.lower())
    return Plot(
        name, figure, caption, Table("", ["seed's place", "steps", *rig.axes, "gap (%)"], rows)
    )


def _film(findings: list[Findings]) -> Film:
    rig = findings[0].rig
    trial, stride = testbed_of(rig).show(), rig.steps_in(rig.duration / FRAMES)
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
        "Each controller from the same "
        f"start{''.join(f', pushed at {p.time:g} s' for p in trial.pushes)}. " + rig.picture
    )
    return Film("animation", gif(frames, FRAME_TIME), caption)
