"""The look that all figures share. Curves differ in their dashes, so greyscale keeps them."""

from collections.abc import Mapping
from itertools import cycle
from math import ceil
from typing import Any

import numpy as np
from matplotlib import patches
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from poise.drawing import shapes
from poise.evaluation.statistics import Band
from poise.reports.page import Plot, Table
from poise.settings import Json

WIDTH = 9.0  # inches
LINES: list[Json] = [
    {"color": "#102a43", "linestyle": "-"},
    {"color": shapes.ORANGE, "linestyle": (0, (5, 1.5))},
    {"color": shapes.BLUE, "linestyle": (0, (1, 1))},
    {"color": "#4fae6b", "linestyle": (0, (5, 1.3, 1, 1.3))},
    {"color": "#9f7aea", "linestyle": "-"},
    {"color": shapes.RED, "linestyle": (0, (2.5, 2.5))},
]


def styles() -> "cycle[Json]":
    return cycle(LINES)


def literal(text: str) -> str:
    """A user's text, with nothing that Matplotlib would typeset."""
    return text.replace("$", r"\$")


def grid(rows: int, columns: int, height: float, **sharing: Any) -> tuple[Figure, Any]:
    figure = Figure((WIDTH, height), layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False, **sharing)
    for panel in axes.flat:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color="#e4e7eb", linewidth=0.6)
        panel.set_axisbelow(True)
        panel.tick_params(labelsize=9)
    return figure, axes


def panels(
    titles: list[str], most: int, height: float, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """A titled panel for each name, in even rows of at most so many."""
    rows = ceil(len(titles) / most)
    figure, axes = grid(rows, ceil(len(titles) / rows), rows * height + 0.3, **sharing)
    for spare in axes.flat[len(titles) :]:
        spare.remove()
    for panel, title in zip(axes.flat, titles, strict=False):
        panel.set_title(literal(title), fontsize=10)
    return figure, list(axes.flat[: len(titles)])


def bands(name: str, curves: Mapping[str, Band], x_label: str, y_label: str, caption: str) -> Plot:
    """A panel for each curve."""
    figure, axes = panels(list(curves), 3, 2.4 if len(curves) > 1 else 3.2, sharey=True)
    for panel, band in zip(axes, curves.values(), strict=True):
        draw_band(panel, band, LINES[0])
        panel.set(xscale="log" if band.x[-1] > 20 * band.x[0] else "linear", xlabel=x_label)
    figure.supylabel(y_label, fontsize=10)
    return Plot(name, figure, caption, _band_table(curves, x_label))


def overlaid(
    name: str, curves: Mapping[str, Band], x_label: str, y_label: str, caption: str
) -> Plot:
    """One panel for all."""
    figure, axes = grid(1, 1, 3.4)
    for (title, band), style in zip(curves.items(), styles(), strict=False):
        draw_band(axes[0, 0], band, style | {"label": literal(title)})
    axes[0, 0].set(xlabel=x_label, ylabel=y_label)
    columns = max(1, 80 // (8 + max(map(len, curves))))
    figure.set_figheight(3.1 + 0.25 * ceil(len(curves) / columns))
    figure.legend(loc="outside upper center", ncols=columns, frameon=False, handlelength=3.5)
    return Plot(name, figure, caption, _band_table(curves, x_label))


def draw_band(panel: Axes, band: Band, style: Json) -> None:
    panel.fill_between(band.x, band.low, band.high, color=style["color"], alpha=0.2, linewidth=0)
    panel.plot(band.x, band.mean, marker="." if len(band.x) < 25 else "", linewidth=1.3, **style)


def _band_table(curves: Mapping[str, Band], x_label: str) -> Table:
    rows = [
        [title, *point] for title, band in curves.items() for point in np.transpose(band).tolist()
    ]
    return Table("", ["run", x_label, "mean", "low", "high"], rows)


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
                panel.text(x, y, f"${latex}$", ha="center", va="center", fontsize=14)
    panel.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    panel.set_axis_off()
