"""Values, policy and path on a map."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patheffects import withStroke

from poise.compile import Floats, Integers
from poise.domains.maps.board import Board
from poise.domains.maps.layout import GOAL, HOLE, MOVES, TRAP, WALL
from poise.domains.maps.picture import MOST_ARROWS, UNDECIDED
from poise.domains.task import Task
from poise.drawing import shapes
from poise.language import paragraph, tr
from poise.reports import charts
from poise.reports.document import Item, Plot, Precise, Table
from poise.settings import Json

MOST_ROWS, MOST_TICKS = 50, 20
MARKS = {
    "goal": (GOAL, "*", shapes.GOLD),
    "trap": (TRAP, "X", shapes.RED),
    "hole": (HOLE, "s", shapes.GREY),
}


def value_map(
    name: str,
    title: str,
    board: Board,
    q: Floats,
    path: list[int],
    policy: Integers | None = None,
    label: str = "",
) -> Plot:
    layout, (rows, columns) = board.layout, board.layout.cells.shape
    figure, axes = charts.grid(1, 1, float(np.clip(4.4 * rows / columns, 1, 3.4)) + 0.8)
    draw_values(axes[0, 0], board, q, path, policy, label=label)
    states = layout.walkable.tolist()
    table = [[*layout.place(state), *q[state, list(board.moves)].tolist()] for state in states]
    data = Table(name, [tr("row"), tr("column"), *map(tr, MOVES)], table)
    return Plot(name, figure, tr("Values and policy: {title}.", title=title), data)


def draw_values(
    panel: Axes,
    board: Board,
    q: Floats,
    path: list[int],
    policy: Integers | None,
    limits: tuple[float, float] | None = None,
    label: str = "",
) -> None:
    layout, arrows = board.layout, board.arrows(q, policy)
    rows, columns = layout.cells.shape
    values = np.full(layout.cells.size, np.nan)
    size = float(np.clip(150 / max(rows, columns), 2, 14))
    values[layout.walkable] = q[layout.walkable].max(axis=1)
    shading = panel.imshow(values.reshape(rows, columns), charts.SHADES, clim=limits)
    panel.imshow(np.where(layout.cells == WALL, 1, np.nan), ListedColormap([shapes.INK]))
    panel.figure.colorbar(
        shading, cax=panel.inset_axes((1.03, 0, 0.03, 1)), label=label or tr("state value")
    )

    def places(states: Any) -> Any:
        return np.divmod(states, columns)[::-1]

    if layout.cells.size <= MOST_ARROWS:
        decided = layout.walkable[arrows[layout.walkable] != UNDECIDED]
        down, right = np.array(list(MOVES.values()))[arrows[decided]].T
        lengths: Json = {"scale": 2.2, "scale_units": "xy", "units": "xy", "width": 0.045}
        panel.quiver(
            *places(decided), right, down, angles="xy", pivot="middle", zorder=3, **lengths
        )
    if path:
        width = max(1.2, size / 3)
        outline = withStroke(linewidth=width + 1, foreground=shapes.INK)  # for black and white
        look: Json = {"color": shapes.ORANGE, "lw": width, "path_effects": [outline]}
        panel.plot(*places(path), label=tr("greedy path"), **look)
    edge: Json = {"mec": shapes.INK, "mew": 0.6}
    panel.plot(
        *places(layout.start_state), "o", ms=max(size, 9), mfc="white", label=tr("start"), **edge
    )
    for name, (kind, marker, colour) in MARKS.items():
        if len(states := np.flatnonzero(layout.cells == kind)):
            large = max(1.4 * size, 13) if kind == GOAL else size
            panel.plot(*places(states), marker, ms=large, mfc=colour, label=tr(name), **edge)
    panel.set(xlabel=tr("column"), ylabel=tr("row"))
    panel.locator_params(integer=True)
    panel.grid(False)
    above: Json = {"loc": "lower center", "bbox_to_anchor": (0.5, 1)}
    panel.legend(ncols=5, frameon=False, markerscale=min(1, 9 / size), handlelength=1.2, **above)


def value_chart(task: Task, tables: Mapping[str, Floats]) -> list[Item]:
    """Each table's values and policy, for states that lie on no map."""
    figure, axes = charts.grid(1, 1, 3)
    draw_by_state(axes[0, 0], task, tables)
    names, headings = (
        task.action_names(),
        [f"{n}: {k}" for n in tables for k in (tr("action"), tr("value"))],
    )
    states = _acting(task, tables)
    columns = [
        column
        for q in tables.values()
        for column in (
            [names[a] for a in q[states].argmax(axis=1)],
            map(Precise, q[states].max(axis=1)),
        )
    ]
    rows = list(zip(map(task.entry_name, states), *columns, strict=True))
    data = Table("values", [tr("state"), *headings], rows)
    some = tr("These are the first {shown} of {all:,}.", shown=MOST_ROWS, all=len(rows))
    caption = paragraph(tr("Each state's best action."), some * (len(rows) > MOST_ROWS))
    return [
        Plot("values", figure, tr("Each state's value, at the run's discount."), data),
        Table("policy", data.headings, rows[:MOST_ROWS], caption),
    ]


def draw_by_state(panel: Axes, task: Task, tables: Mapping[str, Floats]) -> None:
    states = _acting(task, tables)
    own = [task.cell(state) for state in states]
    numbers = all(isinstance(cell, int | float) for cell in own)
    places, size = (
        np.array(own if numbers else range(len(own))),
        np.clip(60 / len(own) ** 0.5, 1.5, 7),
    )
    for (name, q), line, mark in zip(tables.items(), charts.styles(), cycle("ox+s^")):
        look: Json = {
            "ms": size,
            "mfc": "none",
            "color": line["color"],
            "rasterized": len(own) > 999,
        }
        panel.plot(places, q[states].max(axis=1), mark, label=charts.literal(name), **look)
    if not numbers and len(own) <= MOST_TICKS:
        panel.set_xticks(
            places, [charts.literal(str(cell)[:20]) for cell in own], rotation=45, ha="right"
        )
    named = numbers or len(own) <= MOST_TICKS
    panel.set(
        xlabel=tr("state") if named else tr("states, in the table's order"),
        ylabel=tr("state value"),
    )
    panel.legend(frameon=False, markerscale=6 / size)


def _acting(task: Task, tables: Mapping[str, Floats]) -> list[int]:
    return list(np.setdiff1d(range(min(map(len, tables.values()))), task.unused).tolist())
