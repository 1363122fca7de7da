"""A report's tables as data: a CSV file of each, and all in one MATLAB file."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.io import savemat

from poise.compile import Array
from poise.files.sheets import csv_bytes
from poise.reports.document import Table

MATLAB = "data/report.mat"


def data_files(tables: Mapping[str, Table]) -> dict[str, bytes]:
    sheets = {name: csv_bytes([table.headings, *table.rows]) for name, table in tables.items()}
    # Without the mark, Excel reads UTF-8 in the system's code page.
    files = {f"data/{name}.csv": BOM_UTF8 * (not s.isascii()) + s for name, s in sheets.items()}
    return files | {MATLAB: _matlab(tables)}


def _matlab(tables: Mapping[str, Table]) -> bytes:
    """A struct for each table. Headings may be any text, so they cannot be its fields."""
    structs = {
        re.sub("[^a-zA-Z0-9]", "_", name)[:63]: {
            "headings": _cells(table.headings),
            "columns": _cells([_column(values) for values in zip(*table.rows, strict=True)]),
        }
        for name, table in tables.items()
    }
    savemat(file := io.BytesIO(), structs, do_compression=True, oned_as="column")  # type: ignore[arg-type]
    return file.getvalue()


def _column(values: Sequence[object]) -> Array:
    return np.array(values, str if any(isinstance(value, str) for value in values) else float)


def _cells(items: Sequence[object]) -> Array:
    return np.fromiter(items, object).reshape(1, -1)
