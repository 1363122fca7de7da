"""Reading users' files with clear errors, and writing files whole or not at all."""

import csv
import io
import os
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

from poise.errors import PoiseError

MAX_TEXT_BYTES = 32 * 2**20
PathLike = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(MAX_TEXT_BYTES + 1)
    except UnicodeDecodeError:
        raise PoiseError(f"cannot read {path}: it is not UTF-8 text") from None
    except OSError as error:
        raise PoiseError(f"cannot read {path}: {error.strerror}") from None
    if len(text) > MAX_TEXT_BYTES:
        raise PoiseError(f"cannot read {path}: the limit is {MAX_TEXT_BYTES // 2**20} MiB")
    return text


def output_path(path: PathLike, *suffixes: str) -> Path:
    """Check a destination before the work starts. The suffix guards users' other files."""
    path = Path(path)
    if path.suffix.lower() not in suffixes:
        raise PoiseError(f"cannot write {path}: the name must end in {' or '.join(suffixes)}")
    if path.is_dir():
        raise PoiseError(f"cannot write {path}: it is a folder")
    existing = next(folder for folder in path.resolve().parents if folder.exists())
    with _draft(path, existing):
        return path


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on the disk."""
    with _draft(path, path.resolve().parent) as (draft, file):
        yield file
        file.flush()
        os.fsync(file.fileno())
        file.close()
        draft.replace(path.resolve())


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def csv_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    def safe(cell: Any) -> Any:  # a spreadsheet would run a name that looks like a formula
        risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{cell}" if risky else "" if cell != cell else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(safe, row) for row in rows)
    return text.getvalue().encode()


def unused_name(stem: str, suffix: str = "") -> Path:
    """The first of stem-1, stem-2, ... that does not exist."""
    paths = (Path(f"{stem}-{number}{suffix}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def claim_name(stem: str, suffix: str) -> Path:
    """Create an unused name, so that not even another process can take it."""
    while True:
        with suppress(FileExistsError):
            (path := unused_name(stem, suffix)).touch(exist_ok=False)
            return path


@contextmanager
def _draft(path: Path, folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    draft = folder / f".poise-{uuid.uuid4().hex}.part"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                yield draft, file
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PoiseError(f"cannot write {path}: {error.strerror}") from None
