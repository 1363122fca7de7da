"""Reading maps. A symbol differs from family to family, so the whole file decides."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile
from numbers import Real
from typing import NamedTuple

import numpy as np

from poise.domains.maps.layout import FLOOR, GOAL, HOLE, TRAP, WALL, Layout, Place, check_size
from poise.errors import PoiseError
from poise.files.sheets import without_empty_columns

START = 9
Map = str | Sequence[str | Sequence[object]] | np.ndarray
MOST_TITLES = 3  # lines
Lines = list[tuple[int, str]]  # each with its number in the file


class MisfitError(PoiseError):
    """The text is not in some family's form, as shows at this line."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line} {cause}")


def as_text(map: Map) -> str:
    """A map from its text, or from its rows: each a string, or a sequence of symbols or numbers."""

    def spelled(cell: object) -> str:
        if isinstance(cell, Real | np.bool_):
            return f"{float(cell):g}"
        return cell.decode("latin-1") if isinstance(cell, bytes) else str(cell)

    if isinstance(map, str):
        return map
    try:
        rows = [[*(spelled(row) if isinstance(row, bytes) else row)] for row in map]
    except TypeError:
        raise PoiseError("a map is its text, a list of rows, an array, or a Path") from None
    cells = [[spelled(cell) for cell in row] for row in rows]
    written = any(isinstance(row, str | bytes) for row in map)
    between = "," * (not written and any(cell in ("0", "1") for row in cells for cell in row))
    return "\n".join(between.join(row).rstrip("\r\n") for row in cells)


def plain_rows(lines: Lines) -> Lines:
    """Where a space is not a floor, blank lines and margins mean nothing."""
    return [(number, line.strip()) for number, line in lines if line.strip()]


def spaced_rows(lines: Lines) -> Lines:
    """Where a space is a floor, short rows have lost some."""
    symbols = {symbol for _, line in lines for symbol in line.strip()}
    if symbols & {"#", ".", " "} == {"#", "."}:  # this hash map's floor is the dot
        return plain_rows(lines)
    for number, line in lines:
        if not line:
            raise MisfitError(number, "is empty: delete it, or fill it with spaces if it is floor")
    width = max(len(line) for _, line in lines)
    check_size(len(lines), width)
    return [(number, line.ljust(width)) for number, line in lines]


def number_rows(lines: Lines) -> Lines:
    """A spreadsheet may quote its cells, pad its rows, and write 1 as 1.0."""
    text, filled = "".join(line for _, line in lines), plain_rows(lines)
    separator = next((mark for mark in ";," if mark in text), None)
    table = without_empty_columns([line.split(separator) for _, line in filled])
    rows = []
    for (number, _), cells in zip(filled, table, strict=True):
        symbols = [re.sub(r"^([01])([.,]0*)?(e\+?0+)?$", r"\1", cell) for cell in cells]
        for symbol in symbols if any(symbols) else ():
            if len(symbol) != 1:
                raise MisfitError(number, f"has the cell {symbol[:20]!r}")
        rows += [(number, "".join(symbols))] * any(symbols)
    return rows


def movingai_rows(lines: Lines) -> Lines:
    rows = plain_rows(lines)
    text = "\n".join(line for _, line in rows[:4])
    if not (
        header := re.fullmatch(r"type\s+\w+\nheight\s+(\d{1,9})\nwidth\s+(\d{1,9})\nmap", text)
    ):
        raise MisfitError(rows[0][0], "does not begin the header: type, height, width, map")
    if len(rows) < 5 or (len(rows) - 4, len(rows[4][1])) != tuple(map(int, header.groups())):
        raise MisfitError(
            rows[-1][0], f"ends a map that is not {header[1]} x {header[2]}, as its header says"
        )
    return rows[4:]


class Family(NamedTuple):
    symbols: dict[int, str]  # in lower case
    rows: Callable[[Lines], Lines]
    start: Place | None = None  # where the map marks none
    guessed: bool = True  # or used only when it is named


FAMILIES = {
    "treasure": Family(
        {WALL: ".", FLOOR: " ", START: "a", GOAL: "o", TRAP: "x"}, spaced_rows, (1, 1)
    ),
    "hash": Family(
        {WALL: "#", FLOOR: " .", START: "sa", GOAL: "gbe", TRAP: "x", HOLE: "u"}, spaced_rows
    ),
    "frozenlake": Family({FLOOR: "f", START: "s", GOAL: "g", HOLE: "h"}, plain_rows),
    "numbers": Family({WALL: "1", FLOOR: "0", START: "s", GOAL: "fg"}, number_rows),
    "numbers-swapped": Family(
        {WALL: "0", FLOOR: "1", START: "s", GOAL: "fg"}, number_rows, guessed=False
    ),
    "movingai": Family({WALL: "@otw", FLOOR: ".gs"}, movingai_rows),
    "lay": Family({WALL: "%", FLOOR: " ", START: "p", GOAL: "."}, spaced_rows),
}


@lru_cache(maxsize=4)
def parse(text: str, named: str | None, start: Place | None, goal: Place | None) -> Layout:
    lines = untitled(text)
    names = [named] if named else [name for name, family in FAMILIES.items() if family.guessed]
    layouts, faults = [], {}
    for name in names:
        try:
            layouts.append(_layout(name, _cells(FAMILIES[name], lines), start, goal))
        except PoiseError as fault:
            faults[name] = fault
    if not layouts:
        name = max(faults, key=lambda name: _likeness(name, faults[name], lines))
        reading = f"as a {name} map," if named else f"it is most like a {name} map, but"
        raise PoiseError(f"{reading} {faults[name]}")
    first = layouts[0]
    for other in layouts[1:]:
        if other.start != first.start or not np.array_equal(other.cells, first.cells):
            raise PoiseError(
                f"it reads as a {first.family} map or a {other.family} one: choose with --format"
            )
    return first


def untitled(text: str) -> Lines:
    lines = list(enumerate(text.lower().splitlines(), 1))
    filled = [(number, line) for number, line in lines if line.strip()]
    if not filled:
        raise PoiseError("the map is empty")
    titles = list(takewhile(lambda line: _is_title(line[1][:200]), filled[:-1][:MOST_TITLES]))
    return lines[titles[-1][0] if titles else 0 :]


def _is_title(line: str) -> bool:
    """Words that are far from a row of every family. One strange symbol may be a slip in a row."""
    words = re.findall(r"[^,;\s\"]+", line)
    numbers = 2 * sum(bool(re.fullmatch(r"[sfg]|[01]([.,]0*)?(e\+?0+)?", w)) for w in words)
    if numbers > len(words) or re.fullmatch(r"\s*type\s+\w+\s*", line):
        return False
    used = set(line) - set(" \t")
    for family in (family for family in FAMILIES.values() if family.rows is not movingai_rows):
        strangers = used - set("".join(family.symbols.values()))
        ground = used & set("".join(family.symbols.get(kind, "") for kind in (WALL, FLOOR, HOLE)))
        if len(strangers) < (2 if ground else 1):
            return False
    return any(map(str.isalpha, used)) or used <= set("=-~_*")  # or its underline


def _trimmed(family: Family, lines: Lines) -> Lines:
    """Without blank lines at either end. But a whole row of spaces is floor where a space is,
    unless a solid wall shuts it out."""
    filled = [place for place, (_, line) in enumerate(lines) if line.strip()]
    texts = [lines[place][1] for place in filled]
    width, ends = max(len(text.rstrip()) for text in texts), [filled[0], filled[-1]]
    dotted = "." in family.symbols[FLOOR] and any("." in text for text in texts)
    for end, outward in enumerate((-1, 1) if " " in family.symbols[FLOOR] and not dotted else ()):
        edge = lines[ends[end]][1].strip()
        if len(edge) < max(len(text.strip()) for text in texts) or edge.strip(family.symbols[WALL]):
            while 0 <= (place := ends[end] + outward) < len(lines):
                if not lines[place][1].startswith(" " * width):
                    break
                ends[end] = place
    return lines[ends[0] : ends[1] + 1]


def _cells(family: Family, lines: Lines) -> np.ndarray:
    rows = family.rows(_trimmed(family, lines)) or [(lines[0][0], "?")]
    known = {symbol: kind for kind, symbols in family.symbols.items() for symbol in symbols}
    for number, row in rows:
        if strangers := set(row) - known.keys():
            raise MisfitError(
                number, f"has {min(strangers, key=row.index)!r}, and not one of {''.join(known)!r}"
            )
        if len(row) != len(rows[0][1]):
            raise MisfitError(number, f"has {len(row)} cells, and the first row {len(rows[0][1])}")
    check_size(len(rows), len(rows[0][1]))
    kinds = "".join(row for _, row in rows).translate(str.maketrans(known)).encode()
    cells = np.frombuffer(kinds, np.uint8).reshape(len(rows), -1)
    if " " in known and len(used := np.flatnonzero((cells != FLOOR).any(axis=0))):
        # Spaces outside a solid wall are a margin, not floor.
        left, right = (
            used[end] if (cells[:, used[end]] == WALL).all() else None for end in (0, -1)
        )
        cells = cells[:, left : None if right is None or left == right else right + 1]
    return cells.copy()


def _layout(name: str, cells: np.ndarray, start: Place | None, goal: Place | None) -> Layout:
    marked = [(row, column) for row, column in np.argwhere(cells == START).tolist()]
    if start is None and len(marked) > 1:
        raise PoiseError(f"it has {len(marked)} starts")
    start = start or (marked[0] if marked else FAMILIES[name].start)
    if start is None:
        raise PoiseError("it marks no start: give --start ROW,COLUMN")
    cells[cells == START] = FLOOR
    return Layout.placed(cells, start, goal, name)


def _likeness(name: str, fault: PoiseError, lines: Lines) -> tuple[bool, float]:
    """A family that reads every symbol is the likeliest, and then the one that knows the most."""
    text = "".join(line for _, line in lines[:200]).replace(" ", "")
    symbols = "".join(FAMILIES[name].symbols.values()) + ",;\t" * name.startswith("numbers")
    return not isinstance(fault, MisfitError), sum(map(text.count, symbols)) / len(text)
