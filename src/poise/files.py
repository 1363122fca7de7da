"""Reading users' files with clear errors, and writing files whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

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
    with _draft(path):
        return path


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on the disk."""
    with _draft(path) as (draft, file):
        yield file
        file.flush()
        os.fsync(file.fileno())
        file.close()
        draft.replace(path.resolve())


def claim_name(stem: str, suffix: str) -> Path:
    """Create the first of stem-1, stem-2, ... that nobody has, even in another process."""
    number = 1
    while True:
        path = Path(f"{stem}-{number}{suffix}")
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            number += 1
        else:
            return path


@contextmanager
def _draft(path: Path) -> Iterator[tuple[Path, BinaryIO]]:
    draft = path.resolve().with_name(f".poise-{uuid.uuid4().hex}.part")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                yield draft, file
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PoiseError(f"cannot write {path}: {error.strerror}") from None
