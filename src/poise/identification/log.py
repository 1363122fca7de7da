"""A rig's log, as a spreadsheet or a serial monitor saves it."""

import csv
import re
from contextlib import suppress
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from poise.compile import Floats
from poise.errors import PoiseError
from poise.files.reading import PathLike, read_text
from poise.identification.headings import NAMES, Column, column_of
from poise.settings import Given

STAMP = re.compile(r"^\s*\[?\d\d:\d\d:\d\d[.:]\d+(\]|\s*->)\s*")  # a serial monitor's own
SEPARATORS = ",", ";", "\t", "|", " "
FEWEST, MOST_STRAY, MOST_TITLES = 200, 0.2, 2000


class Log(NamedTuple):
    """In SI units and radians. A force is held from its time until the next."""

    time: Floats
    force: Floats
    position: Floats
    angle: Floats
    skipped: int  # lines that held no sample


def read_log(path: PathLike, known: Given) -> Log:
    lines = [STAMP.sub("", line) for line in normalize("NFKC", read_text(path)).split("\n")]
    try:
        first, separator, columns = _heading(lines)
        lines = [line for line in lines[first:] if line.strip(f'{separator} \t"')]
        places = _places(columns)
        read = [_numbers(line, separator, len(columns), places) for line in lines]
        if len(rows := [row for row in read if row]) < max(FEWEST, (1 - MOST_STRAY) * len(lines)):
            stray = f", such as '{lines[read.index(None)][:90]}'" if None in read else ""
            raise PoiseError(
                f"{len(rows):,} of its {len(lines):,} lines have a number under each heading. It "
                f"needs {FEWEST} samples, and few stray lines{stray}"
            )
        samples = _in_order(np.array(rows) * [c.scale(known) for n in places if (c := columns[n])])
    except (PoiseError, csv.Error) as error:
        raise PoiseError(f"{path}: {error}") from None
    samples = samples[1:-1]  # a capture may begin or end in mid-line
    samples[:, 3] = np.unwrap(samples[:, 3])
    time, force, position, angle = _without_spikes(samples).T
    return Log(time - time[0], force, position, angle, len(lines) - len(time) - 2)


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":  # a unit in brackets belongs to the heading before it
        return re.split(r"\s+(?![(\[])", line.strip())
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]


def _heading(lines: list[str]) -> tuple[int, str, list[Column | None]]:
    """The line of the first sample, the separator and the columns. A title may come first."""
    found = []
    for number, line in enumerate(lines[:MOST_TITLES]):
        for separator in SEPARATORS if re.search(r"[^\W\deE]", line) else ():
            cells = _cells(line[:2000].lstrip("#/ "), separator)
            columns = list(map(column_of, cells))
            if len(names := {column.quantity for column in columns if column}) >= 3:
                below = _cells("".join(lines[number + 1 : number + 2]), separator)
                has_units = (
                    len(below) == len(cells) and any(below) and not re.search(r"\d", "".join(below))
                )
                both = [column_of(f"{a} {b}") for a, b in zip(cells, below, strict=False)]
                united = has_units and sum(map(bool, both)) == sum(map(bool, columns))
                found.append(
                    (len(names), number + 1 + united, separator, both if united else columns)
                )
                break
    if not found:
        raise PoiseError(f"no line has the headings {', '.join(NAMES)}")
    return max(found, key=lambda each: (each[0], each[2] != " "))[1:]


def _places(columns: list[Column | None]) -> list[int]:
    quantities = [column and column.quantity for column in columns]
    for name in NAMES:
        if (count := quantities.count(name)) != 1:
            raise PoiseError(f"it needs one column for the {name}, and has {count}")
    return [quantities.index(name) for name in NAMES]


def _numbers(line: str, separator: str, width: int, places: list[int]) -> list[float] | None:
    with suppress(ValueError, IndexError, csv.Error):
        cells = _cells(line.replace("\N{MINUS SIGN}", "-"), separator)
        row = [float(cells[place].replace(",", ".")) for place in places]
        return row if np.isfinite(row).all() and not any(cells[width:]) else None
    return None


def _in_order(rows: Floats) -> Floats:
    """Without repeats, and without single rows whose time was garbled on the way."""
    rows = rows[np.r_[True, np.diff(rows, axis=0).any(axis=1)]]
    time = np.r_[-np.inf, rows[:, 0], np.inf]
    rising = (time[:-2] < time[1:-1]) & (time[1:-1] < time[2:])
    rows = rows[rising | (time[:-2] >= time[2:])]
    if len(back := np.flatnonzero(np.diff(rows[:, 0]) <= 0)) or len(rows) < FEWEST:
        where = f" after {rows[back[0], 0]:g} s" if len(back) else ""
        raise PoiseError(
            f"its time does not keep growing{where}: keep one recording, with a finer clock"
        )
    return np.asarray(rows)


def _without_spikes(rows: Floats) -> Floats:
    """A reading that lost a digit lies far off the line between its neighbours."""
    for _ in range(3):
        before, after = np.diff(rows[:, :1], axis=0)[:-1], np.diff(rows[:, :1], axis=0)[1:]
        bends = abs(
            np.diff(np.diff(rows[:, 2:], axis=0) / np.diff(rows[:, :1], axis=0), axis=0)
        ) / (before + after)
        sizes = np.pad((bends / np.quantile(bends, 0.97, axis=0).clip(1e-3)).max(axis=1), 2)
        spikes = (sizes[1:-1] > 5) & (sizes[1:-1] >= np.maximum(sizes[:-2], sizes[2:]))
        rows = rows[~spikes]
    return rows
