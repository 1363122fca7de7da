"""A table as CSV, with each entry's place in the state space."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from math import inf
from typing import Any

from poise.compile import Floats
from poise.domains.maps.board import board_of
from poise.domains.task import Task
from poise.features.features import Table
from poise.features.grid import Grid
from poise.files.sheets import csv_bytes, has_heading
from poise.files.writing import Kind
from poise.reports.export.geometry import borders, nodes

SPREADSHEET = Kind(
    "an exported table",
    ".csv",
    partial(has_heading, pattern="(state|entry),(.*,)?q .*,best action"),
)


def spreadsheet(task: Task, table: Table, q: Floats, names: list[str], actions: Any) -> bytes:
    headings, places = _places(task, table)
    entries = enumerate(zip(places, q.tolist(), q.argmax(axis=1), strict=True))
    rows = ([entry, *place, *values, actions[best]] for entry, (place, values, best) in entries)
    first = "state" if task.states else "entry"
    return csv_bytes([[first, *headings, *(f"q {name}" for name in names), "best action"], *rows])


def _places(task: Task, table: Table) -> tuple[list[str], Iterator[Any]]:
    if board := board_of(task):
        return ["row", "column"], map(board.layout.place, range(task.states))
    if task.states:
        return [], iter([()] * task.states)
    if isinstance(table, Grid):
        return list(task.axes), product(*(axis.tolist() for axis in nodes(table)))
    boxes = (
        box
        for tiling in borders(table)
        for box in product(*(pairwise([-inf, *axis.tolist(), inf]) for axis in tiling))
    )
    headings = [f"{name} {end}" for name in task.axes for end in ("from", "to")]
    return headings, (sum(box, ()) for box in boxes)
