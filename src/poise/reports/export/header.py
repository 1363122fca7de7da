"""A table's greedy policy as one C99 header, with no includes and no heap."""

import re
import textwrap

import jinja2
import numpy as np

from poise.compile import Array, Floats
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.features.features import Features
from poise.features.grid import Grid
from poise.files.writing import Kind, head
from poise.reports.export.geometry import borders, nodes

ORIGIN = "Learned by Poise:"
HEADER = Kind("a C header", ".h", lambda path: head(path).startswith(f"/*\n * {ORIGIN}".encode()))


def header(task: Task, table: Features, q: Floats, bits: int, origin: list[str]) -> bytes:
    if not np.isfinite(q).all():
        raise PoiseError("this table has diverged, so it has no policy to export")
    # Only differences between actions matter. They are tiny where control is finest, so an entry
    # is its action's shortfall from the best; and in 16 bits, the root of that.
    shortfalls = q.max(axis=1, keepdims=True) - q
    shortfalls /= shortfalls.max() or 1
    entries = np.ceil(np.sqrt(shortfalls) * 65535).astype(int) if bits == 16 else shortfalls
    grid = isinstance(table, Grid)
    tilings = (
        [] if task.facts.states else [nodes(table)] if isinstance(table, Grid) else borders(table)
    )
    pages = jinja2.Environment(loader=jinja2.PackageLoader("poise.reports"), trim_blocks=True)
    pages.filters["numbers"] = _numbers
    text = pages.get_template("controller.h").render(
        notes=map(_harmless, [f"{ORIGIN} {origin[0]}", *origin[1:], *task.interface()]),
        entries=entries,
        bits=bits,
        actions=np.array(task.actions, float),
        grid=grid,
        tilings=len(tilings),
        sizes=np.array([len(axis) for axis in tilings[0]] if tilings else []),
        marks=np.concatenate([*(axis for tiling in tilings for axis in tiling), [0.0]]),
        wraps=task.rig and task.rig.hangs,
    )
    return f"{text}\n".encode()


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
