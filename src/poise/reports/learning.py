"""The report on runs of any task that has no standard trials, such as a maze."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import ListedColormap

from poise.compiled import Floats
from poise.drawing import shapes
from poise.engine.curves import Curve
from poise.evaluation.scores import Score
from poise.evaluation.statistics import curve_band
from poise.reports import charts
from poise.reports.common import settings_table
from poise.reports.page import Item, Plot, Report, Table
from poise.tasks.maze.layout import GOAL, MOVES, TRAP, WALL
from poise.tasks.maze.picture import MOST_ARROWS, UNDECIDED, arrows_of
from poise.tasks.maze.task import Maze
from poise.tasks.task import Task


class Learned(NamedTuple):
    task: Task
    settings: Mapping[str, Any]
    aids: Mapping[str, Any]
    steps: float  # a seed's, on average
    scores: list[Score]
    curves: list[Curve]
    q: Floats  # the best seed's
    path: list[int]  # its greedy episode, in a maze


def overview(title: str, runs: Mapping[str, Learned]) -> Report:
    maps = [
        value_map(f"values-{number}", name, run.task, run.q, run.path)
        for number, (name, run) in enumerate(runs.items(), 1)
        if isinstance(run.task, Maze)
    ]
    sections: dict[str, list[Item]] = {
        "Summary": [_summary(runs)],
        "Learning": _curves(runs),
        "Values and policy": [*maps],
        "Settings": [settings_table({name: (r.settings, r.aids) for name, r in runs.items()})],
    }
    subtitle = "Scores are the greedy policy's, with the task's own rewards, starts and step limit."
    return Report(title, subtitle, {name: items for name, items in sections.items() if items})


def _summary(runs: Mapping[str, Learned]) -> Table:
    rows = []
    for name, run in runs.items():
        returns, lengths, successes = np.transpose(run.scores)
        figures = returns.mean(), returns.min(), lengths.mean(), 100 * successes.mean()
        rows.append([name, len(run.scores), round(run.steps), *map(float, figures)])
    headings = ["run", "seeds", "steps a seed", "return", "worst seed's", "length", "success (%)"]
    return Table("summary", headings, rows, "Means over seeds.")


def _curves(runs: Mapping[str, Learned]) -> list[Item]:
    items: list[Item] = []
    for quantity, label in (("returns", "return"), ("lengths", "length (steps)")):
        found = {name: curve_band(run.curves, quantity, "episodes") for name, run in runs.items()}
        caption = (
            f"The {label.split()[0]} of the training episodes, with their own starts and "
            "exploration: the mean over seeds, and its 95% bootstrap interval."
        )
        if curves := {name: band for name, band in found.items() if band}:
            items.append(charts.bands(f"learning-{quantity}", curves, "episodes", label, caption))
    return items


def value_map(name: str, title: str, maze: Maze, q: Floats, path: list[int]) -> Plot:
    layout, arrows = maze.layout, arrows_of(q)
    rows, columns = layout.cells.shape
    values = np.full(layout.cells.size, np.nan)
    values[layout.walkable] = q[layout.walkable].max(axis=1)

    figure, axes = charts.grid(1, 1, float(np.clip(7.5 * rows / columns, 1.5, 7.5)) + 0.8)
    panel, size = axes[0, 0], float(np.clip(250 / max(rows, columns), 3, 18))
    shading = panel.imshow(values.reshape(rows, columns), "YlGnBu_r", alpha=0.75)
    walls = np.where(layout.cells == WALL, 1, np.nan)
    panel.imshow(walls, ListedColormap([shapes.INK]))
    figure.colorbar(shading, label="value of the best action", shrink=0.8)
    if layout.cells.size <= MOST_ARROWS:
        decided = layout.walkable[arrows[layout.walkable] != UNDECIDED]
        down, right = np.array(list(MOVES.values()))[arrows[decided]].T
        y, x = np.divmod(decided, columns)
        lengths = {"scale": 2.2, "scale_units": "xy", "units": "xy", "width": 0.045}
        panel.quiver(x, y, right, down, angles="xy", pivot="middle", zorder=3, **lengths)
    panel.plot(
        *np.divmod(path, columns)[::-1], color=shapes.ORANGE, lw=size / 3, label="greedy path"
    )
    marks: dict[str, tuple[Any, str, str]] = {
        "start": ([layout.start_state], "o", "white"),
        "goal": (np.flatnonzero(layout.cells == GOAL), "*", shapes.GOLD),
        "trap": (np.flatnonzero(layout.cells == TRAP), "X", shapes.RED),
    }
    for label, (states, marker, colour) in marks.items():
        if len(states):
            large = size if label == "trap" else max(1.3 * size, 10)
            y, x = np.divmod(states, columns)
            panel.plot(x, y, marker, ms=large, mfc=colour, mec=shapes.INK, mew=0.6, label=label)
    panel.set(xlabel="column", ylabel="row", title=charts.literal(title))
    panel.locator_params(integer=True)
    panel.grid(False)
    figure.legend(loc="outside lower center", ncols=5, frameon=False, markerscale=min(1, 10 / size))
    table = [[*layout.place(state), *q[state].tolist()] for state in layout.walkable.tolist()]
    data = Table(name, ["row", "column", *MOVES], table)
    return Plot(name, figure, f"Values, policy and path: {title}, best seed.", data)
