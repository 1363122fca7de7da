"""The look that all figures share: as wide as a thesis's page, and lettered as its text is.
Curves differ in their dashes, so black and white keeps them apart."""

import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle
from math import ceil
from typing import Any

import numpy as np
from matplotlib import colormaps, patches, rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, LogLocator, NullFormatter

from poise.drawing import shapes
from poise.evaluation.statistics import Band
from poise.language import CHINESE, speaking, tr
from poise.reports.document import Plot, Table
from poise.settings import Json

WIDTH = 5.75  # inches
STYLE: Json = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "mathtext.fontset": "stix",
    "font.size": 10,  # which is 9 pixels on a phone
    "axes.titlesize": "medium",
    "figure.labelsize": "medium",
    "legend.frameon": False,
    "legend.handlelength": 2.8,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
}
LINES: list[Json] = [
    {"color": "#102a43", "linestyle": "-"},
    {"color": shapes.ORANGE, "linestyle": (0, (5, 1.5))},
    {"color": shapes.BLUE, "linestyle": (0, (1, 1))},
    {"color": "#2f8f4e", "linestyle": (0, (5, 1.3, 1, 1.3))},
    {"color": "#805ad5", "linestyle": (0, (9, 1.3, 1, 1.3, 1, 1.3))},
    {"color": shapes.RED, "linestyle": (0, (2.5, 2.5))},
]
REFERENCE: Json = {"color": "#7b8794", "linestyle": (0, (7, 3)), "linewidth": 1.1}
# It grows steadily lighter, and black arrows show on all of it.
SHADES = ListedColormap(colormaps["YlGnBu_r"](np.linspace(0.3, 1, 256)))


@contextmanager
def composing(language: str = "en") -> Iterator[None]:
    """Around the making of a report."""
    with speaking(language), rc_context(STYLE):  # type: ignore[arg-type]
        yield


def styles() -> "cycle[Json]":
    return cycle(LINES)


def literal(text: str, width: int = 70) -> str:
    """A user's text, in lines of so many letters, with nothing that Matplotlib would typeset."""
    width = round(width * (1 + len(text)) / (1 + len(text) + 1.3 * len(CHINESE.findall(text))))
    lines = textwrap.fill(text, width, max_lines=3, placeholder="...").replace("$", r"\$")
    return "\N{ZERO WIDTH SPACE}" * lines.startswith("_") + lines  # a legend would skip it


def grid(rows: int, columns: int, height: float, **sharing: Any) -> tuple[Figure, Any]:
    figure = Figure((WIDTH, height), layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False, **sharing)
    for panel in axes.flat:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color="#e4e7eb", linewidth=0.6)
        panel.set_axisbelow(True)
    return figure, axes


def panels(
    titles: list[str], most: int, height: float, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """A titled panel for each name, in even rows of at most so many."""
    rows = ceil(len(titles) / most)
    columns = ceil(len(titles) / rows)
    figure, axes = grid(rows, columns, rows * height + 0.3, **sharing)
    for place in range(len(titles), axes.size):
        axes.flat[place].remove()
        axes.flat[place - columns].tick_params(labelbottom=True)
    for panel, title in zip(axes.flat, titles, strict=False):
        panel.set_title(literal(title, 66 // columns))
    return figure, list(axes.flat[: len(titles)])


def legend_above(figure: Figure, panel: Axes) -> None:
    """In as many columns as fit. The figure grows by it."""
    lines, labels = panel.get_legend_handles_labels()
    longest = max(
        len(line) + len(CHINESE.findall(line)) for each in labels for line in each.split("\n")
    )
    rows = ceil(len(labels) / max(1, 88 // (10 + longest)))
    figure.set_figheight(figure.get_figheight() + 0.2 * rows)
    figure.legend(lines, labels, loc="outside upper center", ncols=ceil(len(labels) / rows))


def logarithmic(axis: Axis, ticks: int = 4) -> None:
    """With ticks such as 10k, since an exponent would be too small to read."""
    axis.axes.set(**{f"{'x' if axis is axis.axes.xaxis else 'y'}scale": "log"})
    short = EngFormatter(sep="")
    axis.set_major_formatter(FuncFormatter(lambda x, _: short(x) if x >= 1000 else f"{x:g}"))
    axis.set_minor_formatter(NullFormatter())
    low, high = axis.get_view_interval()
    subs = (1,) if high > 30 * low else (1, 2, 5) if high > 4 * low else range(1, 10)
    axis.set_major_locator(LogLocator(subs=list(subs), numticks=ticks + 1))
    axis.set_minor_locator(LogLocator(subs=()))


def bands(name: str, curves: Mapping[str, Band], x_label: str, y_label: str, caption: str) -> Plot:
    """A panel for each curve."""
    figure, axes = panels(list(curves), 3, 1.6 if len(curves) > 1 else 2.2, sharey=True)
    for panel, band in zip(axes, curves.values(), strict=True):
        draw_band(panel, band, LINES[0])
        if band.x[-1] > 20 * band.x[0] > 0:
            logarithmic(panel.xaxis, 4 if len(curves) > 1 else 8)
    # On few seeds, a band may be many times as tall as any curve.
    means = np.concatenate([band.mean for band in curves.values()])
    (low, high), room = axes[0].get_ylim(), np.ptp(means) / 5
    if room > 0:
        axes[0].set_ylim(max(low, means.min() - room), min(high, means.max() + room))
    figure.supxlabel(x_label)
    figure.supylabel(y_label)
    return Plot(name, figure, caption, band_table(curves, x_label))


def overlaid(
    name: str, curves: Mapping[str, Band], x_label: str, y_label: str, caption: str
) -> Plot:
    """One panel for all."""
    figure, axes = grid(1, 1, 2.6)
    for (title, band), style in zip(curves.items(), styles(), strict=False):
        draw_band(axes[0, 0], band, style | {"label": literal(title)})
    axes[0, 0].set(xlabel=x_label, ylabel=y_label)
    legend_above(figure, axes[0, 0])
    return Plot(name, figure, caption, band_table(curves, x_label))


def draw_band(panel: Axes, band: Band, style: Json) -> None:
    panel.fill_between(band.x, band.low, band.high, color=style["color"], alpha=0.2, linewidth=0)
    look: Json = {"marker": "." if len(band.x) < 25 else "", "ms": 4, "linewidth": 1.2}
    panel.plot(band.x, band.mean, **look | style)


def band_table(curves: Mapping[str, Band], x_label: str) -> Table:
    rows = [
        [title, *point] for title, band in curves.items() for point in np.transpose(band).tolist()
    ]
    return Table("", [tr("run"), x_label, tr("mean"), tr("low"), tr("high")], rows)


def draw(panel: Axes, scene: shapes.Scene) -> None:
    """A scene, with its line widths right for a panel as wide as the page."""
    (left, bottom), (right, top) = scene.low, scene.high
    for shape in scene.shapes:
        match shape:
            case shapes.Line(points, width, colour):
                panel.plot(
                    *np.transpose(points), color=colour, lw=width * 72 * WIDTH / (right - left)
                )
            case shapes.Disc(centre, radius, colour):
                panel.add_patch(patches.Circle(centre, radius, color=colour, zorder=3))
            case shapes.Box((x, y), (wide, high), colour):
                panel.add_patch(
                    patches.Rectangle((x - wide / 2, y - high / 2), wide, high, color=colour)
                )
            case shapes.Tiles(shades, palette):
                colours, extent = ListedColormap(palette), (left, right, bottom, top)
                panel.imshow(shades, colours, vmin=0, vmax=len(palette) - 1, extent=extent)
            case shapes.Label((x, y), latex):
                panel.text(x, y, f"${latex}$", ha="center", va="center", fontsize=12)
    panel.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    panel.set_axis_off()
