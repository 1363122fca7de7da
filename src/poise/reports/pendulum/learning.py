"""How the learners came to their controllers."""

import numpy as np

from poise.evaluation.comparison import Entrant
from poise.evaluation.statistics import band, curve_band
from poise.language import tr
from poise.reports import charts
from poise.reports.common import over_seeds
from poise.reports.document import Item, Plot, Table
from poise.reports.pendulum.names import axes_of, numbers


def learning(entrants: list[Entrant]) -> list[Item]:
    linear = (e for e in entrants if e.gains and e.lqr_gain is not None)
    gains = [_gains(f"gains-{number}", entrant) for number, entrant in enumerate(linear, 1)]
    return [*_survival(entrants), *_passing(entrants), *gains]


def _survival(entrants: list[Entrant]) -> list[Plot]:
    found = {e.name: curve_band(e.curves, "lengths", "episodes") for e in entrants if e.curves}
    if not (curves := {name: each for name, each in found.items() if each}):
        return []
    caption = over_seeds(
        tr("The steps survived in each training trial, or episode."),
        tr(
            "Later points are means over several trials. The learners explore, they differ in "
            "their starts and episode limits, and some spread-out starts cannot be saved."
        ),
    )
    plot = charts.bands(
        "learning-episodes", curves, tr("trial number"), tr("steps survived"), caption
    )
    plot.figure.axes[0].set_ylim(0, 1.1 * max(each.mean.max() for each in curves.values()))
    return [plot]


def _passing(entrants: list[Entrant]) -> list[Plot]:
    curves = {
        e.name: band(
            np.array([point.steps for point in e.checkpoints]),
            100 * np.array([point.passed for point in e.checkpoints]).T,
        )
        for e in entrants
        if e.checkpoints
    }
    if not curves:
        return []
    caption = over_seeds(
        tr("The standard trials that the greedy policy passes, as it learns."),
        tr("Steps are on the plant, or else table updates for a planner that is given the model."),
    )
    plot = charts.bands("learning-trials", curves, tr("steps"), tr("trials passed (%)"), caption)
    plot.figure.axes[0].set_ylim(-4, 104)
    return [plot]


def _gains(name: str, entrant: Entrant) -> Plot:
    lqr, rig = np.asarray(entrant.lqr_gain), entrant.benches[0].rig
    figure, axes = charts.grid(1, 1, 2.4)
    rows: list[list[object]] = []
    for place, history in enumerate(entrant.gains):
        seconds, gains = history[:, 0] * rig.sample_time, history[:, 1:]
        errors = 100 * np.linalg.norm(gains - lqr, axis=1) / np.linalg.norm(lqr)
        axes[0, 0].plot(seconds, errors, marker=".", lw=0.8, **charts.LINES[0])
        rows += [[place, *row] for row in np.column_stack([seconds, gains, errors]).tolist()]
    axes[0, 0].set(xlabel=tr("experience (s)"), ylabel=tr("gap from LQR's gain (%)"))
    charts.logarithmic(axes[0, 0].yaxis, 6)
    caption = tr(
        "How the gain of {name} comes to LQR's, after each episode of each seed. The first seed "
        "ends at ({gain}), and LQR has ({lqr}).",
        name=entrant.name,
        gain=numbers(entrant.gains[0][-1, 1:]),
        lqr=numbers(lqr),
    )
    headings = [tr("seed's place"), tr("experience (s)"), *axes_of(rig), tr("gap (%)")]
    rows.append(["LQR", np.nan, *lqr.tolist(), 0.0])
    return Plot(name, figure, caption, Table(name, headings, rows))
