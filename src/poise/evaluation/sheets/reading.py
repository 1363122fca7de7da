"""Q tables made elsewhere, as people save them."""

import csv
import os
import re
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from poise.compile import Floats, Integers
from poise.domains.task import Task
from poise.errors import PoiseError
from poise.evaluation.sheets import labelled
from poise.evaluation.sheets.headings import PLACE, STATE, action_columns, word
from poise.files.reading import PathLike, read_text
from poise.files.sheets import without_empty_columns


class Sheet(NamedTuple):
    heading: list[str]  # the last line of words above the numbers
    rows: dict[int, list[float | None]]  # by their line, with None for a cell that is no number


def table_from(source: ArrayLike | PathLike, task: Task) -> tuple[Floats, bool]:
    """An array or a file as states x actions, and whether headings named the actions."""
    name, named, actions = "the table", False, task.exact_model().action_names
    if isinstance(source, str | os.PathLike):
        name, is_array = str(source), Path(source).suffix.lower() == ".npy"
        if task.labels and not is_array:
            source, named = labelled.from_sheet(source, task.labels), True
        else:
            source, named = (_npy(source), False) if is_array else _text(source, task)
    elif isinstance(source, Mapping) and task.labels:
        source, named = labelled.from_dictionary(source, task.labels), True
    try:
        q = np.asarray(source)
    except ValueError:
        raise PoiseError(f"the rows of {name} differ in length") from None
    numbers = q.dtype.kind in "biuf" and q.ndim > 1
    if not numbers or q.shape[-1] != len(actions) or q.size != task.facts.states * len(actions):
        found = " x ".join(map(str, q.shape)) if numbers else f"this {type(source).__name__}"
        raise PoiseError(
            f"{name} must be {task.facts.states} x {len(actions)} numbers, a row for each state "
            f"and a column for each action ({', '.join(actions[:8])}), not {found}"
        )
    q = np.array(q, float, order="C").reshape(task.facts.states, -1)
    live = task.exact_model().live
    if (legal := task.legal) is not None:
        q[live] = np.where(legal[live], q[live], -np.inf)
    for state in live[np.isnan(q[live]).any(axis=1)][:1]:
        raise PoiseError(f"{name} has no number for state {task.cell(state)}")
    return np.where(np.isnan(q), 0.0, q), named


def _npy(path: PathLike) -> Floats:
    try:
        return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except OSError as error:
        raise PoiseError(f"cannot read {path}: {error.strerror}") from None
    except Exception:
        raise PoiseError(f"{path} is not an array of numbers in NumPy's format") from None


def _text(path: PathLike, task: Task) -> tuple[Floats, bool]:
    (heading, rows), actions = _sheet(path), len(task.actions)
    cells = np.array(list(rows.values()), float, ndmin=2)
    if len(cells) == task.facts.states + 1 and sorted(cells[0, -actions:]) == list(range(actions)):
        heading, cells = ["" if n is None else f"{n:g}" for n in rows.pop(min(rows))], cells[1:]
    width = cells.shape[1]
    words = [""] * (width - len(heading)) + list(map(word, heading))  # an index may have no title
    found = action_columns(words, task.exact_model()) if len(words) == width else None
    if rows and width < actions:
        raise PoiseError(f"{path} has numbers in {width} column(s), and needs one for each action")
    if found is None and len(heading) >= max(2, min(actions, width)):
        raise PoiseError(
            f"{path}: the headings {', '.join(heading[:12])} do not name each action: "
            f"use {', '.join(task.exact_model().action_names[:12])}"
        )
    columns, named = found or (list(range(width))[width == actions + 1 :], False)
    for line, row in rows.items():
        if any(row[column] is None for column in columns):
            raise PoiseError(f"{path}: line {line} is not all numbers")
    labels = {n: words[n] if found else "" for n in range(width) if n not in columns}
    order = _row_order(path, cells, labels, task)
    if order is None and not found and labels:
        columns = list(range(width))  # that was no column of states, so the shape is wrong
    if (
        not labels
        and task.facts.states > 3
        and cells[:, :1].ravel().tolist() == list(range(task.facts.states))
    ):
        raise PoiseError(f"{path} has the states' numbers, but not a column for each action")
    return cells[slice(None) if order is None else order][:, columns], named


def _row_order(
    path: PathLike, cells: Floats, labels: dict[int, str], task: Task
) -> Integers | None:
    """By a column of state numbers, which may count from 1, or else by a row and a column."""
    named = {name: cells[:, column] for column, name in labels.items()}
    numbers = next((named[name] for name in STATE if name in named), None)
    place = next((pair for pair in PLACE if named.keys() >= {*pair}), None)
    if numbers is None and place and (board := task.board):
        row, column = (named[name] - named[name].min() for name in place)
        numbers = row * board.layout.cells.shape[1] + column
    if numbers is None or len(numbers) != task.facts.states:
        return None
    if np.array_equal(np.sort(numbers) - (numbers.min() == 1), np.arange(task.facts.states)):
        return numbers.argsort()
    if any(labels.values()) or np.isnan(numbers).any():
        raise PoiseError(
            f"{path}: its states are not the numbers 0 to {task.facts.states - 1}, once each"
        )
    return None


def _sheet(path: PathLike) -> Sheet:
    numbered = enumerate(read_text(path).splitlines(), 1)
    lines = [(number, line) for number, line in numbered if line.strip(" \t,;")]
    separator = next((mark for mark in ";\t," if lines and mark in lines[-1][1]), " ")
    table: list[list[str]] = []
    for number, line in lines:
        plain = line.strip(" ").lstrip("# ").replace("\N{MINUS SIGN}", "-")  # NumPy's heading has #
        plain = re.sub(r"\(s(tate)?, ?", "(", plain)  # as in Q(s, up), whose comma parts no cells
        try:
            table += csv.reader([plain], delimiter=separator, skipinitialspace=True)
        except csv.Error:
            raise PoiseError(f"{path}: line {number} is not a row of cells") from None
    titles = len(list(takewhile(_is_words, table)))
    table, rows = without_empty_columns(table, titles), {}
    for (number, _), texts in zip(lines[titles:], table[titles:], strict=True):
        rows[number] = list(map(_number, texts))
        if len(texts) != (width := len(table[titles])):
            raise PoiseError(f"{path}: line {number} has {len(texts)} cells, not {width}")
    if lines and not rows:
        raise PoiseError(f"{path} has no rows of numbers")
    headings = [row for row in table[:titles] if sum(cell not in "-" for cell in row) > 1]
    return Sheet(headings[-1] if headings else [], rows)


def _is_words(texts: list[str]) -> bool:
    numbers = [_number(text) for text in texts if text.strip()]
    return 2 * numbers.count(None) >= len(numbers)


def _number(text: str) -> float | None:
    """It may have a decimal comma."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None
