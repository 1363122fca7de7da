"""Responses: each watched coordinate and the input against time, and their measures."""

from collections.abc import Mapping
from math import ceil, nan

import numpy as np

from poise.evaluation.comparison import Checkpoint, Findings
from poise.evaluation.measures import measure
from poise.evaluation.simulation import Response
from poise.language import paragraph, tr
from poise.plants.rig import Rig
from poise.reports import charts
from poise.reports.document import Item, Plot, Table, Text
from poise.reports.pendulum.names import decimals, named, size_in, topic, trial_name
from poise.settings import Json

ROWS, COLUMNS = 3, 3  # of panels, in one figure
GAUGES = 5  # that are drawn
LINE: Json = {"lw": 1.1}
HELD: Json = {"lw": 0.7, "drawstyle": "steps-post"}  # it may chatter

Rows = Mapping[str, Mapping[str, Response]]


def experiments(findings: list[Findings]) -> list[Item]:
    rig = findings[0].rig
    said = tr(
        "Each learner shows its first seed. The settling time runs from the start or the push "
        "until a coordinate stays in its band. The overshoot is how far it passes zero on its way "
        "back. The steady error is its RMS in the last quarter of the trial, and the effort is the "
        "RMS input. A dash means that it fell, or never settled."
    )
    items: list[Item] = [Text(said)]
    for experiment in findings[0].responses:
        rows = {
            f.name: {trial_name(r.trial.name): r for r in f.responses[experiment]} for f in findings
        }
        about = topic(rig, experiment)
        items += _figures(
            rig, f"response-{experiment}", rows, tr("Responses to {topic}.", topic=about)
        )
        items.append(_measures(rig, f"measures-{experiment}", rows, about))
    return items


def _measures(rig: Rig, name: str, rows: Rows, about: str) -> Table:
    headings = [tr("controller"), tr("trial")]
    for quantity in (named(gauge.quantity) for gauge in rig.gauges):
        headings += (
            tr("settling time of {name} (s)", name=quantity.name),
            tr("overshoot of {quantity}", quantity=quantity),
            tr("steady error of {quantity}", quantity=quantity),
        )
    headings.append(str(named(rig.control)._replace(name=tr("effort"))))
    table: list[list[object]] = []
    for controller, responses in rows.items():
        for trial, response in responses.items():
            found = measure(rig, response)
            swings = [(s.settling_time, s.overshoot, s.final_rms) for s in found.swings.values()]
            figures = np.append(np.array(swings, float), found.effort)
            figures[:] = nan if response.fell else figures.round(decimals(rig))
            table.append([controller, size_in(trial), *figures.tolist()])
    return Table(name, headings, table, tr("Measures of the responses to {topic}.", topic=about), 2)


def stages(findings: list[Findings]) -> list[Item]:
    rows = {}
    for entrant in (f.entrant for f in findings if len(f.entrant.checkpoints) > 1):
        chosen = _stages(entrant.checkpoints)
        steps = " / ".join(f"{point.steps:,.0f}" for point in chosen.values())
        title = tr("{name}, after {steps} steps", name=entrant.name, steps=steps)
        rows[title] = {stage: point.response for stage, point in chosen.items()}
    caption = tr(
        "The greedy policy early, midway and late in training, in the demonstration trial."
    )
    return _figures(findings[0].rig, "stages", rows, caption)


def _stages(checkpoints: list[Checkpoint]) -> dict[str, Checkpoint]:
    halfway = min(checkpoints, key=lambda point: abs(point.steps - checkpoints[-1].steps / 2))
    return {tr("early"): checkpoints[0], tr("midway"): halfway, tr("late"): checkpoints[-1]}


def _figures(rig: Rig, name: str, rows: Rows, caption: str) -> list[Item]:
    if not rows:
        return []
    each = ROWS // ceil((len(rig.gauges[:GAUGES]) + 1) / COLUMNS)
    groups = np.array_split(np.array(list(rows), object), ceil(len(rows) / each))
    reading = tr("A cross marks a fall. The input is drawn as it was applied, sample by sample.")
    return [
        _plot(rig, f"{name}-{number}", {k: rows[k] for k in group}, paragraph(caption, reading))
        for number, group in enumerate(groups, 1)
    ]


def _plot(rig: Rig, name: str, rows: Rows, caption: str) -> Plot:
    gauges = rig.gauges[:GAUGES]
    quantities = [str(named(q)) for q in (*(gauge.quantity for gauge in gauges), rig.control)]
    lines = ceil(len(quantities) / COLUMNS)  # for each controller
    shape = len(rows) * lines, ceil(len(quantities) / lines)
    figure, axes = charts.grid(*shape, 1.2 * shape[0] + 0.25)
    samples = []
    for panels, (controller, curves) in zip(axes.reshape(len(rows), -1), rows.items(), strict=True):
        end = max(rig.duration / 2, *(each.time[-1] * each.fell for each in curves.values()))
        for (label, response), style in zip(curves.items(), charts.styles(), strict=False):
            series = [*(gauge.read(response.states) for gauge in gauges), response.drives]
            table = np.column_stack([response.time, *series]).round(6).tolist()
            samples += [[controller, label, *sample] for sample in table]
            time, looks = response.time[response.time <= end], [LINE] * len(gauges) + [HELD]
            for panel, values, look in zip(panels, series, looks, strict=False):
                panel.plot(time, values[: len(time)], label=charts.literal(label), **style | look)
                if response.fell:
                    panel.plot(time[-1], values[-1], "x", color=style["color"], ms=6, mew=1.5)
        for panel, quantity in zip(panels, quantities, strict=False):
            panel.set_ylabel(charts.literal(quantity, 15), labelpad=1)
        for spare in panels[len(quantities) :]:
            spare.remove()
        panels[(shape[1] - 1) // 2].set_title(charts.literal(controller, 80), y=1)
    figure.supxlabel(tr("time (s)"))
    charts.legend_above(figure, axes[0, 0])
    headings = [tr("controller"), tr("trial"), tr("time (s)"), *quantities]
    return Plot(name, figure, caption, Table(name, headings, samples))
