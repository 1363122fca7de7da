"""CSV files."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from poise.files.writing import head


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    def safe(cell: object) -> object:  # a spreadsheet would run a name that looks like a formula
        risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{cell}" if risky else "" if cell != cell else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(safe, row) for row in rows)
    return text.getvalue().encode()


def without_empty_columns(rows: Sequence[Sequence[str]], titles: int = 0) -> list[list[str]]:
    """The bare cells, in the columns that hold anything below the titles."""
    cells = [[cell.strip().strip('"') for cell in row] for row in rows]
    used = {column for row in cells[titles:] for column, cell in enumerate(row) if cell}
    return [[cell for column, cell in enumerate(row) if column in used] for row in cells]


def has_heading(path: Path, pattern: str) -> bool:
    """Whether a file's first line is this, with the line ending of `csv_bytes`."""
    return re.match(f"(?:{pattern})\r\n".encode(), head(path, 2**16)) is not None
