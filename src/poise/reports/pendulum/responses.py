"""Response curves: each watched coordinate and the input against time."""

from collections.abc import Mapping

import numpy as np

from poise.evaluation.comparison import Checkpoint, Findings
from poise.evaluation.simulation import Response
from poise.plants.rig import Rig
from poise.reports import charts
from poise.reports.page import Item, Plot, Table
from poise.settings import Json

ROWS, GAUGES = 3, 4  # controllers and coordinates in one figure
READING = "A cross marks a fall. The input is drawn as it was applied, sample by sample."
TOPICS = {
    "angle": "different initial angles",
    "position": "different initial positions",
    "push": "pushes",
    "pole": "a pole of another length, which the controllers were not designed for",
}
LINE: Json = {"lw": 1.2}
HELD: Json = {
    "lw": 0.6,
    "alpha": 0.7,
    "linestyle": "-",
    "drawstyle": "steps-post",
}  # it may chatter

Rows = Mapping[str, Mapping[str, Response]]


def experiments(findings: list[Findings]) -> list[Item]:
    items = []
    for experiment in findings[0].responses:
        rows = {f.name: {r.trial.name: r for r in f.responses[experiment]} for f in findings}
        starts = {g.key: f"different starts of {g.quantity.name}" for g in findings[0].rig.gauges}
        topic = (starts | TOPICS).get(
            experiment, f"another {experiment}, which they were not designed for"
        )
        items += _figures(findings[0].rig, f"response-{experiment}", rows, f"Responses to {topic}.")
    return items


def stages(findings: list[Findings]) -> list[Item]:
    learners = [f.entrant for f in findings if len(f.entrant.checkpoints) > 1]
    rows = {entrant.name: _stages(entrant.checkpoints) for entrant in learners}
    caption = "The greedy policy early, midway and late in training, in the animated trial."
    return _figures(findings[0].rig, "stages", rows, caption)


def _stages(checkpoints: list[Checkpoint]) -> dict[str, Response]:
    halfway = min(checkpoints, key=lambda point: abs(point.steps - checkpoints[-1].steps / 2))
    chosen = {"early": checkpoints[0], "midway": halfway, "late": checkpoints[-1]}
    return {f"{stage}: {point.steps:,.0f} steps": point.response for stage, point in chosen.items()}


def _figures(rig: Rig, name: str, rows: Rows, caption: str) -> list[Item]:
    names = list(rows)
    groups = [names[first : first + ROWS] for first in range(0, len(names), ROWS)]
    return [
        response_plot(
            rig,
            f"{name}-{number}",
            {member: rows[member] for member in group},
            f"{caption} Each learner shows its first seed. {READING}" if number == 1 else caption,
        )
        for number, group in enumerate(groups, 1)
    ]


def response_plot(rig: Rig, name: str, rows: Rows, caption: str) -> Plot:
    gauges = rig.gauges[:GAUGES]
    quantities = [*(str(gauge.quantity) for gauge in gauges), str(rig.control)]
    figure, axes = charts.grid(len(rows), len(quantities), 2.0 * len(rows) + 0.7, sharex="row")
    shared_legend, samples = len({tuple(curves) for curves in rows.values()}) == 1, []
    for panels, (controller, curves) in zip(axes, rows.items(), strict=True):
        end = max(
            rig.duration / 2, *(response.time[-1] * response.fell for response in curves.values())
        )
        for (label, response), style in zip(curves.items(), charts.styles(), strict=False):
            series = [*(gauge.read(response.states) for gauge in gauges), response.drives]
            table = np.column_stack([response.time, *series]).round(6).tolist()
            samples += [[controller, label, *sample] for sample in table]
            for panel, values, look in zip(
                panels, series, [LINE] * len(gauges) + [HELD], strict=True
            ):
                visible = response.time <= end
                panel.plot(
                    response.time[visible],
                    values[visible],
                    label=charts.literal(label),
                    **style | look,
                )
                if response.fell:
                    panel.plot(
                        response.time[-1], values[-1], "x", color=style["color"], ms=8, mew=2
                    )
        for panel, quantity in zip(panels, quantities, strict=True):
            panel.set_ylabel(charts.literal(quantity), fontsize=9)
        panels[0].set_title(charts.literal(controller), loc="left", fontsize=10, weight="bold")
        if not shared_legend:
            panels[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=8)
    for panel in axes[-1]:
        panel.set_xlabel("time (s)")
    if shared_legend:
        handles = axes[0, 0].get_legend_handles_labels()
        figure.legend(
            *handles, loc="outside upper center", ncols=4, frameon=False, handlelength=3.5
        )
    data = Table(name, ["controller", "trial", "time (s)", *quantities], samples)
    return Plot(name, figure, caption, data)
