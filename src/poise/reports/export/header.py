"""A table's greedy policy as one C99 header, with no includes and no heap."""

import re
import textwrap
from collections.abc import Hashable, Sequence
from numbers import Real

import jinja2
import numpy as np

from poise.compile import Array, Floats
from poise.control.calm import Calm
from poise.domains.labels import as_data, text
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.features.features import Features
from poise.features.grid import Grid
from poise.features.quadratic import Quadratic, greedy_gain
from poise.files.writing import Kind, head
from poise.reports.export.geometry import borders, nodes
from poise.settings import Json

ORIGIN = "Learned by Poise:"
HEADER = Kind("a C header", ".h", lambda path: head(path).startswith(f"/*\n * {ORIGIN}".encode()))


def header(task: Task, table: Features, q: Floats, bits: int, origin: list[str]) -> bytes:
    pages = jinja2.Environment(loader=jinja2.PackageLoader("poise.reports"), trim_blocks=True)
    pages.filters["numbers"] = _numbers
    controller, table_fields = task.controller(table, q), Json()
    keys, actions, notes = _interface(task, len(q))
    if not isinstance(table, Quadratic):
        table_fields = _table(task, table, q, bits) | {"keys": keys, "actions": actions}
    law = (
        {"gain": greedy_gain(q), "limit": task.plant_rig().input_limit} if not table_fields else {}
    )
    if isinstance(controller, Calm):
        law = {"gain": controller.gain, "limit": controller.limit, "ranges": controller.ranges}
    source = pages.get_template("controller.h").render(
        notes=map(_harmless, [f"{ORIGIN} {origin[0]}", *origin[1:], *notes]),
        wraps=task.rig and task.rig.hangs,
        law={name: np.array(value, float) for name, value in law.items()},
        **table_fields,
    )
    return f"{source}\n".encode()


def _table(task: Task, table: Features, q: Floats, bits: int) -> Json:
    legal = q != -np.inf
    if not (np.isfinite(q[legal]).all() and legal.any(axis=1).all()):
        raise PoiseError("this table has diverged, so it has no policy to export")
    # Only differences between actions matter. They are tiny where control is finest, so an entry
    # is its action's shortfall from the best; and in 16 bits, the root of that.
    shortfalls = np.where(legal, q.max(axis=1, keepdims=True) - q, 0)
    shortfalls = np.where(legal, shortfalls / (shortfalls.max() or 1), 1)
    entries = np.ceil(np.sqrt(shortfalls) * 65535).astype(int) if bits == 16 else shortfalls
    tilings = (
        [] if task.facts.states else [nodes(table)] if isinstance(table, Grid) else borders(table)
    )
    return {
        "entries": entries,
        "bits": bits,
        "grid": isinstance(table, Grid),
        "tilings": len(tilings),
        "sizes": np.array([len(axis) for axis in tilings[0]] if tilings else []),
        "marks": np.concatenate([*(axis for tiling in tilings for axis in tiling), [0.0]]),
    }


def _interface(task: Task, rows: int) -> tuple[Floats | None, Floats, list[str]]:
    """The states to search among, if any; what is returned for each action; and that in words."""
    keys, notes = None, task.interface()
    if task.labels:
        states = task.labels.states.values[:rows]
        if (keys := _as_floats(states)) is None:
            notes = ["state[0]: the state's number, which is", *_legend(states)]
        else:
            notes = [f"state: its {keys.shape[1]} number(s), in the problem's own order"]
        notes.append("Returns the action.")
    if task.facts.masked and not task.facts.states:
        raise PoiseError("a C header cannot know which actions this environment allows: export csv")
    actions = _as_floats(task.actions)
    if actions is None or actions.shape[1] > 1:
        notes[-1:] = ["Returns the action's number, which is", *_legend(task.actions)]
        return keys, np.arange(len(task.actions), dtype=float), notes
    return keys, actions[:, 0], notes


def _as_floats(values: Sequence[Hashable]) -> Floats | None:
    """A row for each, if C's floats tell them all apart."""
    rows = [data if isinstance(data := as_data(value), tuple) else (data,) for value in values]
    if not all(
        len(row) == len(rows[0]) > 0 and all(isinstance(n, Real) for n in row) for row in rows
    ):
        return None
    numbers = np.array(rows, float)
    apart = abs(numbers).max() < 1e38 and len(np.unique(numbers.astype("f"), axis=0)) == len(
        set(rows)
    )
    return numbers if apart else None


def _legend(values: Sequence[Hashable]) -> list[str]:
    return [f"  {number} for {ascii(text(value))[1:-1]}" for number, value in enumerate(values)]


def _harmless(line: str) -> str:
    """Without anything that could end a C comment, such as in a map's name."""
    return re.sub(r"[^ -~]|[*?\\]", "_", line)


def _numbers(array: Array) -> str:
    if array.dtype.kind == "i":
        words = [str(value) for value in array.flat]
    else:  # a float that is too small for C's type would draw a warning
        words = [f"{value * (abs(value) > 1e-37)!s}f" for value in array.astype(np.float32).flat]
    return textwrap.fill(
        ", ".join(words), 98, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )
