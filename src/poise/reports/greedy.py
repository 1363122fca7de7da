"""The greedy policy's result as it learns, beside the optimum."""

from collections.abc import Mapping
from math import isnan
from typing import NamedTuple

from poise.compile import Floats
from poise.evaluation.statistics import Band, band
from poise.language import joined, tr
from poise.reports import charts
from poise.reports.common import over_seeds
from poise.reports.document import Item, Plot, Table, Text


class Greedily(NamedTuple):
    steps: Floats
    scores: Floats  # seeds x steps x (return, length)
    best: Floats  # steps x the same, or NaN


def greedy_curves(runs: Mapping[str, Greedily | None]) -> list[Item]:
    items: list[Item] = []
    if known := {name: run for name, run in runs.items() if run}:
        said = tr("The greedy policy's return as it learns, from the task's own start.")
        items.append(_plot("greedy-returns", known, 0, tr("greedy return"), said))
    if paths := {name: run for name, run in known.items() if not isnan(run.best[0, 1])}:
        said = tr("The steps that the greedy policy takes. The optimum is at the run's discount.")
        plot = _plot("greedy-lengths", paths, 1, tr("greedy length (steps)"), said)
        panels = plot.figure.axes  # which share this axis
        panels[0].set_ylim(0, 1.05 * max(each.dataLim.y1 for each in panels))
        items.append(plot)
    if others := [name for name in runs if name not in known]:
        said = tr(
            "There is no greedy curve for {names}: it takes a run that has checkpoints, or one "
            "that Poise can repeat exactly and quickly.",
            names=joined(others),
        )
        items.append(Text(said))
    return items


def _plot(name: str, runs: Mapping[str, Greedily], column: int, label: str, said: str) -> Plot:
    curves: dict[str, Band] = {
        k: band(run.steps, run.scores[..., column]) for k, run in runs.items()
    }
    dashed = tr("The dashed line is the optimum.") * any(
        not isnan(run.best[0, column]) for run in runs.values()
    )
    plot, rows = charts.bands(name, curves, tr("steps"), label, over_seeds(said, dashed)), []
    for panel, (title, run) in zip(plot.figure.axes, runs.items(), strict=True):
        best = run.best[:, column].tolist()
        if not isnan(best[0]):
            panel.plot(run.steps, best, label=tr("optimum"), zorder=1.5, **charts.REFERENCE)
            low, high = panel.get_ylim()
            room = (high - low) / 20
            panel.set_ylim(min(low, min(best) - room), max(high, max(best) + room))
        points = zip(*(values.tolist() for values in curves[title]), best, strict=True)
        rows += [[title, *point, len(run.scores)] for point in points]
    headings = [*charts.band_table({}, tr("steps")).headings, tr("optimum"), tr("seeds")]
    return plot._replace(data=Table(name, headings, rows))
