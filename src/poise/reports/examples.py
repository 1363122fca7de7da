"""The report on published examples."""

import re
from collections.abc import Sequence
from math import ceil, nan

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from poise.evaluation.examples import Cells, Check, Example, Finding, Lines
from poise.language import paragraph, phrase, tr
from poise.reports import charts
from poise.reports.document import Code, Item, Plot, Precise, Report, Table, Text
from poise.reports.states import MOST_NUMBERS, draw_grid
from poise.settings import Json


def examples_report(examples: Sequence[Example]) -> Report:
    sections = {example.title: _section(example) for example in examples}
    subtitle = tr(
        "The numbers are those of Sutton and Barto's Reinforcement Learning: An Introduction "
        "(2018). A finding holds if its numbers rise in the order shown; it is no test of "
        "significance. The allowed gap is an expected value's rounding, or the looseness of an "
        "'about'."
    )
    conclusion: list[Item] = [_conclusion(examples)]
    return Report(tr("Textbook examples"), subtitle, {"Conclusion": conclusion} | sections, False)


def _conclusion(examples: Sequence[Example]) -> Text:
    checks = [(example.title, check) for example in examples for check in example.checks]
    values = [check for _, check in checks if isinstance(check, Check)]
    findings = [check for _, check in checks if isinstance(check, Finding)]
    counts = {
        "findings": len(findings),
        "hold": sum(finding.agrees for finding in findings),
        "values": len(values),
        "agree": sum(value.agrees for value in values),
        **{kind: sum(v.source == kind for v in values) for kind in ("published", "computed")},
    }
    missed = [f"{phrase(t)}: {phrase(c.what).rstrip('.。')}" for t, c in checks if not c.agrees]
    said = paragraph(
        tr("{hold} of {findings} findings hold.", **counts) * bool(findings),
        tr(
            "{agree} of {values} values agree with the expected ones. Of those, {published} are "
            "published and {computed} computed.",
            **counts,
        )
        * bool(values),
        tr("These do not: {missed}.", missed="; ".join(missed)) * bool(missed),
    )
    return Text(said, Table("counts", list(map(tr, counts)), [list(counts.values())]))


def _section(example: Example) -> list[Item]:
    name = example.name or re.sub(r"\W+", "-", example.title.lower())
    items: list[Item] = [Text(phrase(example.about))]
    items += [_plot(name, example)] if example.panels else []
    findings = [
        [phrase(c.what), phrase(c.measure), _numbers(c), _yes(c)]
        for c in example.checks
        if isinstance(c, Finding)
    ]
    values = [
        [phrase(c.what), tr(c.source), *map(Precise, (c.expected, c.found, c.allowed)), _yes(c)]
        for c in example.checks
        if isinstance(c, Check)
    ]
    if findings:
        headings = [tr("finding"), tr("measure"), "Poise", tr("holds")]
        items.append(Table(f"{name}-findings", headings, findings))
    if values:
        headings = [tr("quantity"), tr("source"), tr("expected"), "Poise", tr("allowed gap")]
        items.append(Table(f"{name}-values", [*headings, tr("agrees")], values))
    return items + [Code(example.code)] * bool(example.code)


def _numbers(finding: Finding) -> str:
    return "; ".join(f"{phrase(name)}: {number:.4g}" for name, number in finding.numbers.items())


def _yes(check: Check | Finding) -> str:
    return tr("yes") if check.agrees else tr("no")


def _plot(name: str, example: Example) -> Plot:
    panels, rows = example.panels, list[list[object]]()
    columns = 2 if len(panels) > 1 and all(isinstance(p, Cells) for p in panels) else 1
    lines = ceil(len(panels) / columns)
    figure, axes = charts.grid(lines, columns, 3.1 if len(panels) == 1 else 2.45 * lines)
    if len(panels) == 1 and isinstance(panels[0], Cells):
        axes[0, 0].set_box_aspect(1)
    for spare in axes.flat[len(panels) :]:
        spare.remove()
    for axis, panel in zip(axes.flat, panels, strict=False):
        if isinstance(panel, Cells):
            _draw_cells(axis, panel)
            title = phrase(panel.title)
            rows += [[title, *cell, value, nan, nan] for cell, value in panel.values.items()]
        else:
            _draw_lines(axis, panel)
            for label, band in panel.curves.items():
                names = phrase(panel.y_label), phrase(label)
                rows += [[*names, *point] for point in np.transpose(band).tolist()]
    means = tr("Means of {runs:,} runs; a shade is a 95% interval.", runs=example.runs)
    caption = paragraph(tr("{title}.", title=phrase(example.title)), means * (example.runs > 1))
    headings = [
        tr("panel"),
        tr("curve or row"),
        tr("x or column"),
        tr("value"),
        tr("low"),
        tr("high"),
    ]
    return Plot(
        name,
        figure,
        caption,
        Table("", [*headings, tr("runs")], [[*row, example.runs] for row in rows]),
    )


def _draw_lines(axis: Axes, lines: Lines) -> None:
    styles: list[Json] = charts.LINES
    if (count := len(lines.curves)) > len(styles):  # a family, in order
        shades = colormaps["plasma"](np.linspace(0, 0.8, count))
        marks = [{"marker": mark, "ms": 3, "markevery": 0.15} for mark in "os^vDxP*<>"]
        styles = [styles[n % 4] | marks[n % 10] | {"color": c} for n, c in enumerate(shades)]
    for (label, band), style in zip(lines.curves.items(), styles, strict=False):
        charts.draw_band(axis, band, style | {"label": charts.literal(phrase(label), 26)})
    axis.set(xlabel=phrase(lines.x_label), ylabel=charts.literal(phrase(lines.y_label), 36))
    if lines.limits:
        axis.set_ylim(lines.limits)
    for name in lines.logs:
        charts.logarithmic(axis.xaxis if name == "x" else axis.yaxis, 8)
    if count > 1:
        axis.legend(loc="center left", bbox_to_anchor=(1, 0.5), labelspacing=0.3)


def _draw_cells(axis: Axes, cells: Cells) -> None:
    values = list(cells.values.values())
    names = sorted({value for value in values if isinstance(value, str)})
    numbers = np.array([names.index(v) if isinstance(v, str) else v for v in values])
    limits = (-1, len(names) - 0.5) if names else cells.limits
    image = draw_grid(axis, np.array(list(cells.values)), numbers, limits, names)
    if len(values) > MOST_NUMBERS and not names:
        axis.figure.colorbar(image, ax=axis, shrink=0.9)
    if cells.rows:
        axis.set_yticks(range(len(cells.rows)), list(map(phrase, cells.rows)))
    if cells.rising:
        axis.invert_yaxis()
    axis.set(xlabel=phrase(cells.across), ylabel=phrase(cells.down), title=phrase(cells.title))
