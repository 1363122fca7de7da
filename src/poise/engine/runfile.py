"""The run file: one .npz with a JSON header and plain arrays. See docs/runs.md."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

import numpy as np

from poise.compile.memory import MAX_BYTES, Array
from poise.errors import PoiseError
from poise.files.reading import MAX_TEXT_BYTES, PathLike
from poise.files.writing import Kind
from poise.settings import Given, Json

FORMAT = 2
HEADER = "poise"


def _is_run_file(path: Path) -> bool:
    with np.load(path, allow_pickle=False) as archive:
        return "format" in json.loads(archive[HEADER].item())


RUN_FILE = Kind("a run file", ".npz", _is_run_file)


def write(file: BinaryIO, header: Given, arrays: Mapping[str, Array]) -> None:
    text = np.bytes_(json.dumps({"format": FORMAT, **header}))
    np.savez(file, allow_pickle=False, **{HEADER: text}, **arrays)


def read(path: PathLike) -> tuple[Json, dict[str, Array]]:
    try:
        with open(path, "rb") as file:
            with zipfile.ZipFile(file) as archive:
                size = sum(member.file_size for member in archive.infolist())
            if size > MAX_BYTES + 2 * MAX_TEXT_BYTES:
                raise PoiseError(f"{path} unpacks to more than {MAX_BYTES // 2**30} GiB")
            file.seek(0)
            arrays = dict(np.load(file, allow_pickle=False))
        header = json.loads(arrays.pop(HEADER).item())
        if header["format"] not in range(1, FORMAT + 1):
            raise PoiseError(
                f"{path} has format {header['format']!r}, and this Poise reads up to {FORMAT}"
            )
    except PoiseError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise PoiseError(f"cannot read {path}: {error.strerror}") from None
    except Exception:  # zipfile, zlib, NumPy and json each fail in several ways of their own
        raise PoiseError(f"{path} is not a Poise run file, or it is damaged") from None
    return header, arrays
