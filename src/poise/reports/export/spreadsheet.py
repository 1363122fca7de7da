"""A table as CSV, with each entry's place in the state space."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from math import inf

from poise.agents.values import values_in
from poise.compile import Floats
from poise.domains.labels import as_cell
from poise.domains.task import Task
from poise.engine.rollout import Greedy, decide
from poise.features.features import Features
from poise.features.grid import Grid
from poise.features.tiles import Tiles
from poise.files.sheets import csv_bytes, has_heading
from poise.files.writing import Kind
from poise.reports.export.geometry import borders, nodes

SPREADSHEET = Kind(
    "an exported table",
    ".csv",
    partial(has_heading, pattern="(state|entry),(.*,)?q .*,best action"),
)


def spreadsheet(task: Task, table: Features, q: Floats) -> bytes:
    names, actions = task.action_names(), list(map(as_cell, task.actions))
    headings, places = _places(task, table)
    entries = enumerate(zip(places, q.tolist(), _best(table, q), strict=False))
    rows = (
        [task.cell(entry), *place, *values, actions[best]]
        for entry, (place, values, best) in entries
    )
    first = "state" if task.facts.states else "entry"
    return csv_bytes([[first, *headings, *(f"q {name}" for name in names), "best action"], *rows])


def _best(table: Features, q: Floats) -> list[int]:
    """A tile holds only a share of a value, so its action is the policy's in its middle."""
    if not isinstance(table, Tiles):
        return list(q.argmax(axis=1).tolist())
    greedy, spans = Greedy(table, values_in(q)), list(zip(table.low, table.high, strict=True))
    act = decide.compiled_for(greedy, table.low)
    return [
        act(greedy, state)
        for tiling in borders(table)
        for state in product(
            *(
                [(a + b) / 2 for a, b in pairwise([low, *axis.tolist(), high])]
                for axis, (low, high) in zip(tiling, spans, strict=True)
            )
        )
    ]


def _places(task: Task, table: Features) -> tuple[list[str], Iterator[tuple[object, ...]]]:
    if board := task.board:
        return ["row", "column"], map(board.layout.place, range(task.facts.states))
    if task.facts.states and not task.labels and task.entry_name(0) != "0":
        return ["observation"], zip(map(task.entry_name, range(task.facts.states)))
    if task.facts.states:
        return [], iter([()] * task.facts.states)
    if isinstance(table, Grid):
        return list(task.facts.axes), product(*(axis.tolist() for axis in nodes(table)))
    boxes = (
        box
        for tiling in borders(table)
        for box in product(*(pairwise([-inf, *axis.tolist(), inf]) for axis in tiling))
    )
    headings = [f"{name} {end}" for name in task.facts.axes for end in ("from", "to")]
    return headings, (sum(box, ()) for box in boxes)
