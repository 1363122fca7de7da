"""A table's greedy policy as one C99 header, with no includes and no heap."""

import re
import textwrap
from typing import Any

import jinja2
import numpy as np

from poise.compile import Floats
from poise.domains.balance.task import BalanceTask
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.features.features import Table
from poise.features.grid import Grid
from poise.files.writing import Kind, head
from poise.reports.export.geometry import borders, nodes

ORIGIN = "Learned by Poise:"
HEADER = Kind("a C header", ".h", lambda path: head(path).startswith(f"/*\n * {ORIGIN}".encode()))


def header(
    task: Task, table: Table, q: Floats, actions: Any, bits: int, origin: list[str]
) -> bytes:
    if not np.isfinite(q).all():
        raise PoiseError("this table has diverged, so it has no policy to export")
    # Only differences between actions matter. They are tiny where control is finest, so an entry
    # is its action's shortfall from the best; and in 16 bits, the root of that.
    shortfalls = q.max(axis=1, keepdims=True) - q
    shortfalls /= shortfalls.max() or 1
    entries = np.ceil(np.sqrt(shortfalls) * 65535).astype(int) if bits == 16 else shortfalls
    grid = isinstance(table, Grid)
    tilings = [] if task.states else [nodes(table)] if isinstance(table, Grid) else borders(table)
    pages = jinja2.Environment(loader=jinja2.PackageLoader("poise.reports"), trim_blocks=True)
    pages.filters["numbers"] = _numbers
    text = pages.get_template("controller.h").render(
        notes=map(_harmless, [f"{ORIGIN} {origin[0]}", *origin[1:], *_notes(task)]),
        entries=entries,
        bits=bits,
        actions=np.array(actions, float),
        grid=grid,
        tilings=len(tilings),
        sizes=np.array([len(axis) for axis in tilings[0]] if tilings else []),
        marks=np.concatenate([*(axis for tiling in tilings for axis in tiling), [0.0]]),
        wraps=isinstance(task, BalanceTask) and task.rig.hangs,
    )
    return f"{text}\n".encode()


def _harmless(line: str) -> str:
    """Without anything that could end a C comment, such as in a map's name."""
    return re.sub(r"[^ -~]|[*?\\]", "_", line)


def _notes(task: Task) -> list[str]:
    if task.states:
        return ["state[0]: the state's number", "Returns the action's number."]
    if not isinstance(task, BalanceTask):
        return [
            *(f"state[{n}]: {axis}" for n, axis in enumerate(task.axes)),
            "Returns the action's number.",
        ]
    hold = f"Call it every {task.rig.sample_time:g} s, and hold its result until the next call."
    return [*task.interface(), hold]


def _numbers(array: Any) -> str:
    if array.dtype.kind == "i":
        words = [str(value) for value in array.flat]
    else:  # a float that is too small for C's type would draw a warning
        words = [f"{value * (abs(value) > 1e-37)!s}f" for value in array.astype(np.float32).flat]
    return textwrap.fill(
        ", ".join(words), 98, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )
