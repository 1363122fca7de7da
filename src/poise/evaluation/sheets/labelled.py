"""A Q table whose rows and columns are named by a problem's own states and actions."""

import csv
import re
from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from poise.compile import Floats
from poise.domains.labels import Labels, quoted, text
from poise.errors import PoiseError
from poise.files.reading import PathLike, read_text

MOST_TITLES = 20  # lines


def from_dictionary(table: Mapping[Any, Any], labels: Labels) -> Floats:
    """From `table[state][action]`. What it lacks is NaN."""
    q = np.full((len(labels.states), len(labels.actions)), np.nan)
    for state, values in table.items():
        if not isinstance(values, Mapping):
            raise PoiseError("the table must be a dictionary by state, of dictionaries by action")
        for action, value in values.items():
            row, column = labels.states.find(state), labels.actions.find(action)
            if row is None or column is None:
                raise PoiseError(
                    f"the task has no action {quoted(action)} in state {quoted(state)}"
                )
            q[row, column] = value
    return q


def from_sheet(path: PathLike, labels: Labels) -> Floats:
    """The states are in the first column that has no action's name."""
    lines, q = read_text(path).split("\n"), np.full(tuple(map(len, labels)), np.nan)
    states, actions = ({_key(text(v)): n for n, v in enumerate(side.values)} for side in labels)
    if (len(states), len(actions)) != q.shape:
        raise PoiseError("some states or actions are written alike: give the table as a dictionary")
    for top, separator in product(range(min(MOST_TITLES, len(lines))), ",;\t"):
        rows = csv.reader(lines[top:], delimiter=separator)
        titles = [re.sub(r"(?i)^q (.*)|^q\((.*)\)$", r"\1\2", t.strip()) for t in next(rows)]
        columns = {actions[_key(t)]: n for n, t in enumerate(titles) if n and _key(t) in actions}
        if len(columns) == len(actions):
            break
    else:
        raise PoiseError(f"{path} needs a heading with a column of states, and each action's name")
    first = next((n for n, title in enumerate(titles) if title and n not in columns.values()), 0)
    for row in (row for row in rows if any(row)):
        try:
            cells = [float(row[columns[a]].replace(",", ".") or "nan") for a in range(len(actions))]
            q[states[_key(row[first])]] = cells
        except (ValueError, LookupError):
            line = top + rows.line_num
            raise PoiseError(f"{path}: line {line} is not a state and its numbers") from None
    return q


def _key(cell: str) -> str:
    return cell.strip().removeprefix("'").replace(" ", "").casefold()
