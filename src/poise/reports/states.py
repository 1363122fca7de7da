"""Values and a policy side by side, for states that lie on no map."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from poise.compile import Array, Floats, Integers
from poise.domains.maps.layout import is_place
from poise.domains.task import Task
from poise.reports import charts

MOST_CELLS, MOST_NAMES = 10**6, 12
MOST_NUMBERS, MOST_WORDS = 50, 100  # cells that are written in


def draw_states(
    figure: Figure, task: Task, values: Floats, policy: Integers, limits: tuple[float, float]
) -> None:
    """Pairs of whole numbers are drawn as a grid, and other states along a line."""
    live, names = task.exact_model().live, task.action_names()
    states = [task.observation((row,)) for row in live.tolist()]
    left, right = figure.subplots(1, 2)
    left.set_title("value")
    right.set_title("action")
    ticks = np.unique(np.linspace(0, len(names) - 1, MOST_NAMES).round().astype(int))
    labels = [charts.literal(names[tick])[:12] for tick in ticks]
    if (cells := _cells(states)) is not None:
        figure.colorbar(draw_grid(left, cells, values[live], limits), shrink=0.8)
        choices = draw_grid(right, cells, policy[live], (-0.5, len(names) - 0.5), names)
        figure.colorbar(choices, shrink=0.8).set_ticks(ticks.tolist(), labels=labels)
        return
    numbers = all(isinstance(state, int | float) for state in states)
    places: Array = np.array(states if numbers else range(len(states)))
    left.plot(places, values[live], ".", color=charts.LINES[0]["color"])
    right.plot(places, policy[live], ".", color=charts.LINES[1]["color"])
    margin = (limits[1] - limits[0]) / 20 or 1
    left.set_ylim(limits[0] - margin, limits[1] + margin)
    right.set(ylim=(-0.5, len(names) - 0.5), yticks=ticks, yticklabels=labels)
    figure.supxlabel("state" if numbers else "states, in the table's order")


def _cells(states: list[Any]) -> Integers | None:
    if not all(map(is_place, states)):
        return None
    cells = np.array(states, float)
    return cells.astype(int) if np.prod(np.ptp(cells, axis=0) + 1) <= MOST_CELLS else None


def draw_grid(
    panel: Axes,
    cells: Integers,
    values: Array,
    limits: tuple[float, float] | None = None,
    names: list[str] | None = None,
) -> Any:
    """With the first number down and the second across. With `names`, values are places in it."""
    low, high = cells.min(axis=0), cells.max(axis=0)
    grid = np.full(high - low + 1, np.nan)
    grid[tuple((cells - low).T)] = values
    extent = low[1] - 0.5, high[1] + 0.5, high[0] + 0.5, low[0] - 0.5
    least, most = limits or (None, None)
    image = panel.imshow(grid, "YlGnBu_r", vmin=least, vmax=most, extent=extent, aspect="auto")
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    panel.grid(False)
    most = MOST_WORDS if names else MOST_NUMBERS
    for (row, column), value in zip(cells, values, strict=True) if grid.size <= most else ():
        text = charts.literal(names[value])[:5] if names else f"{value + 0:.3g}"
        ink = "white" if np.asarray(image.norm(value)) < 0.45 else "black"
        panel.text(column, row, text, ha="center", va="center", color=ink)
    return image
