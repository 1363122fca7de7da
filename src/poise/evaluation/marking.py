"""Q tables made elsewhere: reading them as people save them, and marking them."""

import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from poise.compiled import Floats, Integers
from poise.errors import PoiseError
from poise.evaluation.policy import Greedy
from poise.evaluation.scores import Score, score
from poise.files.reading import PathLike, read_text
from poise.learners.values import values_in
from poise.planning.policies import best_actions
from poise.planning.solution import Solution
from poise.tables.table import States


@dataclass(frozen=True)
class Marks:
    q: Floats
    optimum: Solution

    @property
    def greedy(self) -> Greedy:
        return Greedy(States(len(self.q)), values_in(self.q[None]), 0)

    @cached_property
    def score(self) -> Score:
        return score(self.optimum.task, None, [self.greedy])[0]

    @cached_property
    def wrong(self) -> Integers:
        """The states whose greedy action is not an optimal one, at the solution's discount."""
        live = self.optimum.task.live
        right = best_actions(self.optimum.q, self.optimum.accuracy)
        return np.compress(~right[live, self.q[live].argmax(axis=1)], live)

    def as_dict(self) -> dict[str, Any]:
        facts = self.score.as_dict() | {"wrong": self.wrong.tolist()}
        return facts | {"runs": [self.score.as_dict()], "optimum": self.optimum.as_dict()}


def table_from(source: Any, states: int, actions: list[str]) -> Floats:
    """An array, or a .npy or text file, as states x actions."""
    name = "the table"
    if isinstance(source, str | Path):
        name, load = str(source), _npy if Path(source).suffix.lower() == ".npy" else _text
        source = load(source, states, actions)
    q = np.asarray(source)
    if (
        q.dtype.kind not in "biuf"
        or q.ndim < 2
        or q.shape[-1] != len(actions)
        or q.size != states * len(actions)
    ):
        raise PoiseError(
            f"{name} must be {states} x {len(actions)} numbers, a row for each state and a column "
            f"for each action ({', '.join(actions[:8])}), not {' x '.join(map(str, q.shape))}"
        )
    q = np.array(q, float, order="C").reshape(states, -1)
    for state in np.flatnonzero(np.isnan(q).any(axis=1))[:1]:
        raise PoiseError(f"{name} has no number for state {state}")
    return q


def _npy(path: PathLike, *_: Any) -> Any:
    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)
    except OSError as error:
        raise PoiseError(f"cannot read {path}: {error.strerror}") from None
    except Exception:
        raise PoiseError(f"{path} is not an array of numbers in NumPy's format") from None


def _text(path: PathLike, states: int, actions: list[str]) -> Floats:
    heading, table = _heading_and_numbers(path)
    if len(table) == states + 1 and table[0].tolist() == list(range(len(actions))):
        table = table[1:]  # a heading of the actions' numbers
    if len(table) == states - 1 and any(map(str.isdigit, heading)):
        raise PoiseError(f"{path}: a row is missing, or the first is not all numbers")
    width = table.shape[1]
    named = heading.index("state") if "state" in heading[:width] else 0
    if width and sorted(table[:, named]) == list(range(states)):
        if width > len(actions):
            table = np.delete(table[table[:, named].argsort()], named, axis=1)
            if len(heading) == width:  # the states' numbers may have no title
                del heading[named]
        elif "state" in heading or states > 3:  # no values are just these numbers by chance
            raise PoiseError(f"{path} has the states' numbers, but not a column for each action")
    if len(heading) == table.shape[1] and set(actions) <= set(heading):
        table = table[:, [heading.index(action) for action in actions]]
    return table


def _heading_and_numbers(path: PathLike) -> tuple[list[str], Floats]:
    """The heading is the last line of words above the numbers, which may have decimal commas."""
    numbered = enumerate(read_text(path).splitlines(), 1)
    lines = [(number, line) for number, line in numbered if line.strip(" \t,;")]
    separator = next((mark for mark in ";\t," if lines and mark in lines[-1][1]), " ")
    heading: list[str] = []
    rows: list[list[float]] = []
    for number, line in lines:
        cells, trimmed = [], line.strip(" ").rstrip(separator).replace("\N{MINUS SIGN}", "-")
        try:
            (cells,) = csv.reader([trimmed], delimiter=separator, skipinitialspace=True)
            rows.append([float(cell.replace(",", ".")) for cell in cells])
        except (ValueError, csv.Error):
            if rows:
                raise PoiseError(f"{path}: line {number} is not all numbers") from None
            heading = [cell.strip().lower() for cell in cells]
        if rows and len(rows[-1]) != len(rows[0]):
            raise PoiseError(f"{path}: line {number} has {len(rows[-1])} cells, not {len(rows[0])}")
    return heading, np.array(rows, ndmin=2)
