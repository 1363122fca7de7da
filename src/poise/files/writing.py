"""Writing a file whole or not at all, and only where that loses nothing of the user's."""

import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple

from poise.errors import PoiseError
from poise.files.reading import PathLike

WINDOWS = os.name == "nt"
RESERVED = re.compile(r'[<>:"|?*]|^(con|prn|aux|nul|com[1-9]|lpt[1-9])(\.|$)', re.IGNORECASE)


class Kind(NamedTuple):
    """Something that Poise writes, and how to know it again, from any release."""

    what: str
    suffix: str
    is_own: Callable[[Path], bool]


class Guard(NamedTuple):
    """What one command may replace: its own kind of file, or any with `force`; never an input."""

    force: bool = False
    inputs: tuple[PathLike | None, ...] = ()

    def target(self, path: PathLike, kind: Kind, size: int = 0) -> Path:
        """Check a place for so many bytes: before the work starts, and again before writing."""
        path = Path(path)
        if path.suffix.lower() != kind.suffix:
            raise PoiseError(f"cannot write {path}: the name must end in {kind.suffix}")
        if WINDOWS and any(map(RESERVED.search, path.parts[bool(path.anchor) :])):
            raise PoiseError(f'cannot write {path}: Windows allows no <>:"|?* or device in a name')
        with _explained(path):
            if path.exists():
                self._check_replaceable(path, kind)
            folder = next((up for up in path.resolve().parents if up.exists()), None)
            if folder is None:
                raise PoiseError(f"cannot write {path}: there is no such drive")
            if shutil.disk_usage(folder).free < size:
                raise PoiseError(f"cannot write {path}: the disk has no room for {size:,} bytes")
            with _draft(folder):
                return path

    def owns(self, path: Path, kind: Kind) -> bool:
        try:
            return not self._reads(path) and kind.is_own(path)
        except Exception:  # each library fails on a stranger's file in ways of its own
            return False

    def _reads(self, path: Path) -> bool:
        return any(used and os.path.exists(used) and path.samefile(used) for used in self.inputs)

    def _check_replaceable(self, path: Path, kind: Kind) -> None:
        if not path.is_file():
            raise PoiseError(f"cannot write {path}: it is a folder or a device")
        if self._reads(path):
            raise PoiseError(f"cannot write {path}: it is an input of this command")
        path.open("r+b").close()  # fails if it is read-only, or locked by another program
        if not (self.force or self.owns(path, kind)):
            raise PoiseError(
                f"{path} exists, and Poise does not know it as {kind.what} of its own: "
                "choose another name, or replace it with --force"
            )


def head(path: Path, size: int = 4096) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on the disk."""
    with _explained(path):
        path.resolve().parent.mkdir(parents=True, exist_ok=True)
        with _draft(path.resolve().parent) as (draft, file):
            yield file
            file.flush()
            os.fsync(file.fileno())
            file.close()
            draft.replace(path.resolve())


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def unused_name(stem: PathLike, suffix: str = "") -> Path:
    """The first of stem-1, stem-2, ... that does not exist."""
    paths = (Path(f"{stem}-{number}{suffix}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


@contextmanager
def claimed(stem: PathLike, suffix: str) -> Iterator[Path]:
    """An unused name that not even another process can take. It is given back if nothing comes."""
    while True:
        path = unused_name(stem, suffix)
        with _explained(path), suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    try:
        yield path
    except BaseException:
        path.unlink()
        raise


@contextmanager
def _draft(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    draft = folder / f".poise-{uuid.uuid4().hex}.part"
    file = draft.open("xb")
    try:
        with file:
            yield draft, file
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        locked = WINDOWS and isinstance(error, PermissionError)
        hint = "; if another program has it open, close it there" * locked
        raise PoiseError(f"cannot write {path}: {error.strerror}{hint}") from None
