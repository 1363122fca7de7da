"""The report on published examples."""

import re
from collections import Counter
from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from poise.evaluation.examples import Cells, Check, Example, Finding, Lines
from poise.reports import charts
from poise.reports.page import Code, Item, Plot, Precise, Report, Table, Text
from poise.reports.states import MOST_NUMBERS, draw_grid
from poise.settings import Json


def examples_report(examples: Sequence[Example]) -> Report:
    sections = {example.title: _section(example) for example in examples}
    checks = [(example.title, check) for example in examples for check in example.checks]
    values = [check for _, check in checks if isinstance(check, Check)]
    findings = [check for _, check in checks if isinstance(check, Finding)]
    counts, said = Counter(check.source for check in values), list[str]()
    if findings:
        said.append(f"{sum(f.agrees for f in findings)} of {len(findings)} findings hold.")
    if values:
        said.append(
            f"{sum(v.agrees for v in values)} of {len(values)} values agree with the expected "
            f"ones. Of those, {counts['published']} are published and {counts['computed']} "
            "computed."
        )
    if missed := [
        f"{title}: {check.what.rstrip('.')}" for title, check in checks if not check.agrees
    ]:
        said.append(f"These do not: {'; '.join(missed)}.")
    subtitle = (
        "The numbers are those of Sutton and Barto's Reinforcement Learning: An Introduction "
        "(2018). A finding holds if its numbers rise in the order shown; it is no test of "
        "significance. The allowed gap is an expected value's rounding, or the looseness of an "
        "'about'."
    )
    conclusion: list[Item] = [Text(" ".join(said))]
    return Report("Textbook examples", subtitle, {"Conclusion": conclusion} | sections, False)


def _section(example: Example) -> list[Item]:
    name = example.name or re.sub(r"\W+", "-", example.title.lower())
    items: list[Item] = [Text(example.about), *([_plot(name, example)] if example.panels else [])]
    findings = [
        [c.what, c.measure, "; ".join(f"{k}: {v:.4g}" for k, v in c.numbers.items()), _yes(c)]
        for c in example.checks
        if isinstance(c, Finding)
    ]
    values = [
        [c.what, c.source, *map(Precise, (c.expected, c.found, c.allowed)), _yes(c)]
        for c in example.checks
        if isinstance(c, Check)
    ]
    if findings:
        items.append(Table(f"{name}-findings", ["finding", "measure", "Poise", "holds"], findings))
    if values:
        headings = ["quantity", "source", "expected", "Poise", "allowed gap", "agrees"]
        items.append(Table(f"{name}-values", headings, values))
    return items + [Code(example.code)] * bool(example.code)


def _yes(check: Check | Finding) -> str:
    return "yes" if check.agrees else "no"


def _plot(name: str, example: Example) -> Plot:
    panels, rows = example.panels, list[list[object]]()
    columns = {1: 1, 2: 2, 4: 2}.get(len(panels), 3)
    height = ceil(len(panels) / columns) * (3.9 if columns == 1 else 3.4 if columns == 2 else 2.7)
    figure, axes = charts.grid(ceil(len(panels) / columns), columns, height)
    if len(panels) == 1 and isinstance(panels[0], Cells):
        axes[0, 0].set_box_aspect(1)
    for axis, panel in zip(axes.flat, panels, strict=True):
        if isinstance(panel, Cells):
            _draw_cells(axis, panel)
            rows += [[panel.title, *cell, value, "", ""] for cell, value in panel.values.items()]
        else:
            _draw_lines(axis, panel, outside=columns == 1)
            for label, band in panel.curves.items():
                rows += [[panel.y_label, label, *point] for point in np.transpose(band).tolist()]
    caption = f"{example.title}."
    if example.runs > 1:
        caption += f" Means of {example.runs:,} runs; a shade is a 95% interval."
    headings = ["panel", "curve or row", "x or column", "value", "low", "high"]
    return Plot(name, figure, caption, Table("", headings, rows))


def _draw_lines(axis: Axes, lines: Lines, outside: bool) -> None:
    styles: list[Json] = charts.LINES
    if (count := len(lines.curves)) > len(styles):  # a family, in order
        shades = colormaps["turbo"](np.linspace(0.03, 0.97, count))
        styles = [styles[n % 4] | {"color": shade} for n, shade in enumerate(shades)]
    for (label, band), style in zip(lines.curves.items(), styles, strict=False):
        charts.draw_band(axis, band, style | {"label": label})
    scales: Json = {f"{name}scale": "log" for name in lines.logs}
    axis.set(xlabel=lines.x_label, ylabel=lines.y_label, **scales)
    if "y" in lines.logs:
        axis.yaxis.set_major_formatter("{x:g}")
        axis.yaxis.set_minor_formatter("{x:g}")
    if lines.limits:
        axis.set_ylim(lines.limits)
    if count > 1:
        place: Json = {"loc": "center left", "bbox_to_anchor": (1, 0.5)} if outside else {}
        axis.legend(frameon=False, fontsize=9 if outside else 8, handlelength=3, **place)


def _draw_cells(axis: Axes, cells: Cells) -> None:
    values = list(cells.values.values())
    names = sorted({value for value in values if isinstance(value, str)})
    numbers = np.array([names.index(v) if isinstance(v, str) else v for v in values])
    limits = (-1, len(names) - 0.5) if names else cells.limits
    image = draw_grid(axis, np.array(list(cells.values)), numbers, limits, names)
    if len(values) > MOST_NUMBERS and not names:
        axis.figure.colorbar(image, ax=axis, shrink=0.9)
    if cells.rows:
        axis.set_yticks(range(len(cells.rows)), cells.rows)
    if cells.rising:
        axis.invert_yaxis()
    axis.set(xlabel=cells.across, ylabel=cells.down)
    axis.set_title(cells.title, fontsize=10)
