"""The optimal Q table as a .csv or .npy file."""

import csv
import io
from functools import partial
from pathlib import Path

import numpy as np

from poise.compile import Floats
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.files.reading import PathLike
from poise.files.sheets import csv_bytes, has_heading
from poise.files.writing import Guard, Kind, head, write_bytes

MARK = b"} #poise"  # a comment in the padding of NumPy's header, which readers pass over


def key_suffix(path: PathLike) -> str:
    if (suffix := Path(path).suffix.lower()) not in (".csv", ".npy"):
        raise PoiseError(f"cannot write {path}: the name must end in .csv or .npy")
    return suffix


def write_key(path: PathLike, q: Floats, task: Task, guard: Guard) -> None:
    if key_suffix(path) == ".npy":
        np.save(file := io.BytesIO(), q)
        content = file.getvalue().replace(b"}".ljust(len(MARK)), MARK, 1)
        kind = Kind("an optimal table", ".npy", partial(_is_own_array, q))
    else:
        rows = ((task.cell(state), *row) for state, row in enumerate(q.tolist()))
        names = [f"Q({name})" if task.labels else name for name in task.action_names()]
        content = csv_bytes([("state", *names), *rows])
        kind = Kind("an optimal table", ".csv", _is_own_sheet)
    write_bytes(guard.target(path, kind), content)


def _is_own_array(q: Floats, path: Path) -> bool:
    """An array without the mark may be anyone's, so it must hold what is about to replace it."""
    old = np.load(path, mmap_mode="r", allow_pickle=False)
    return MARK in head(path, 256) or (old.shape == q.shape and np.allclose(old, q, 1e-5, 1e-200))


def _is_own_sheet(path: Path) -> bool:
    """Students' tables have the same heading, so every number must be spelled as Poise does."""
    if has_heading(path, r'state,"?Q\(.*\)"?'):
        with path.open(newline="", encoding="utf-8") as file:
            _, *rows = csv.reader(file)
        return all(cell == repr(float(cell)) for _, *cells in rows for cell in cells)
    if not has_heading(path, r"state,(up,down,left,right|0(,\d+)*)"):
        return False
    with path.open(newline="", encoding="ascii") as file:
        lines = (line.removesuffix("\r\n").split(",") for line in file if line[0] != "s")
        return all(
            first == str(state) and all(cell == repr(float(cell)) for cell in cells)
            for state, (first, *cells) in enumerate(lines)
        )
