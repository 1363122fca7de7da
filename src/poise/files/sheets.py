"""CSV files, as Poise writes them."""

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


def has_heading(path: Path, pattern: str) -> bool:
    """Whether a file's first line is this, with the line ending of `csv_bytes`."""
    return re.match(f"(?:{pattern})\r\n".encode(), head(path, 2**16)) is not None
