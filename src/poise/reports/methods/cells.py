"""How a continuous state finds its entries in the table, as formulas."""

from poise.domains.task import Task
from poise.features.cells import Cells, EvenCells
from poise.features.features import Features
from poise.features.grid import Grid
from poise.features.tiles import Tiles
from poise.language import tr
from poise.reports.document import Formula, Item, Maths, Text
from poise.reports.methods.notation import coordinates, number, offset, size


def cells(task: Task, features: Features) -> list[Item]:
    if not isinstance(features, Cells | EvenCells | Grid | Tiles):
        return []
    axes, shape = coordinates(task), r" \times ".join(map(str, features.shape))
    count = f"${shape} = {features.entries()}$"
    if isinstance(features, Cells):
        said = tr("The table has {size} cells. On each axis, these edges part them:", size=count)
        return [Text(Maths(said)), *map(_edges, axes, features.edges.tolist(), features.shape)]
    spans = list(zip(axes, features.low, features.high, features.shape, strict=True))
    if isinstance(features, Grid):
        said = tr(
            "The table has {size} nodes. A value is interpolated between the nodes of the simplex "
            "around the state, and they share its update in the same way. The nodes lie at",
            size=count,
        )
        return [Text(Maths(said)), *(_nodes(*span, features.crowded) for span in spans)]
    if isinstance(features, Tiles):
        said = tr(
            "A value is the mean over {count} tilings. Each adds its own shift $o$, of less than a "
            "cell, to the state's place on each axis, once that is brought within its range:",
            count=f"${len(features.firsts)}$",
        )
    else:
        said = tr(
            "The table has {size} cells, and the outer ones have no end. On each axis, a state's "
            "is",
            size=count,
        )
    return [Text(Maths(said)), *(_cell(*span, isinstance(features, Tiles)) for span in spans)]


def _edges(axis: str, edges: list[float], count: int) -> Text:
    """As text, since a long list must break."""
    listed = ", ".join(f"${number(edge)}$" for edge in edges[: count - 1])
    return Text(Maths(f"${axis}$: {listed or tr('none')}"))


def _nodes(axis: str, low: float, high: float, count: int, crowded: bool) -> Formula:
    share = rf"v\,{size('v')}" if crowded else "v"
    return Formula(
        rf"{axis} = {number((high - low) / 2)}\,{share}{offset((high + low) / 2)}, \quad "
        rf"v = j / {number((count - 1) / 2)} - 1, \quad j = 0, \ldots, {count - 1}"
    )


def _cell(axis: str, low: float, high: float, count: int, shifted: bool) -> Formula:
    place = rf"{count}\,({axis}{offset(-low)}) / {number(high - low)}" + " + o" * shifted
    return Formula(
        rf"j = \left\lfloor {place} \right\rfloor, \quad 0 \leq j \leq {count - 1 + shifted}"
    )
