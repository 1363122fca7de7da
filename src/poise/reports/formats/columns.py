"""A table set on a printed page. One that is too wide comes in parts, each with its key columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from poise.language import CHINESE
from poise.reports.document import Table

# In digits of a table's type.
PAGE, GAP = 90, 1.8
UNBROKEN = 16  # a longer text may take several lines


class Part(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    worded: Sequence[bool]  # such a column is set flush left
    widths: Sequence[float]  # shares of the page
    digits: float  # the least room that it can do with


def cell(value: object) -> str:
    if isinstance(value, float):
        form = ",.0f" if 1000 <= abs(value) < 1e12 else ".3g"
        return "\N{EN DASH}" if value != value else format(value, form)
    return f"{value:,}" if isinstance(value, int) else str(value)


def parts(table: Table) -> list[Part]:
    cells = np.array([list(table.headings), *(list(map(cell, row)) for row in table.rows)], object)
    worded = np.array([isinstance(value, str) for value in table.rows[0]])
    least, most = GAP + np.array([_widths(*column) for column in cells.T]).T
    keys, others = np.split(np.arange(len(worded)), [table.keys])
    for count in range(1, len(others) + 1):
        groups = [np.r_[keys, group] for group in np.array_split(others, count)]
        if all(least[group].sum() <= PAGE for group in groups):
            break
    return [
        Part(
            cells[0, group].tolist(),
            cells[1:, group].tolist(),
            worded[group].tolist(),
            _fit(least[group], most[group]),
            round(least[group].sum()),
        )
        for group in groups
    ]


def _widths(heading: str, *cells: str) -> tuple[float, float]:
    """The least that a column can do with, and what it takes to break no line."""
    longest = max(map(_width, cells))
    words = re.split(rf"\s|(?<={CHINESE.pattern})", heading)
    least = min(max(longest, 4 * (not heading.isascii()), *map(_width, words)), UNBROKEN)
    return max(least, _width(heading) / 3.5), max(least, longest, _width(heading))


def _width(text: str) -> float:
    """A Chinese character takes two digits' room, a capital or an m more than one, and an i
    less."""
    letters = sum(
        0.6 if c.isupper() or c in "mw" else -0.4 if c in " .,()ijlt" else 0 for c in text
    )
    return len(text) + len(CHINESE.findall(text)) + letters


def _fit(least: np.ndarray, most: np.ndarray) -> list[float]:
    wanted = np.sqrt(most - least)  # so that one long text does not take all that is spare
    widths = np.minimum(least + max(PAGE - least.sum(), 0) * wanted / (wanted.sum() or 1), most)
    return list((widths / max(PAGE, widths.sum())).tolist())
