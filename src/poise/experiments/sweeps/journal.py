"""The finished pieces of a sweep: a file that only ever grows, with one line of JSON for each."""

import json
import logging
from contextlib import suppress
from pathlib import Path

import numpy as np

from poise.compile import Floats
from poise.errors import PoiseError
from poise.experiments.folder import Folder
from poise.experiments.sweeps.pieces import Piece, Result
from poise.experiments.sweeps.plan import Plan
from poise.files.writing import Kind, head, unused_name, write_bytes
from poise.version import version

JOURNAL = Kind("a sweep's journal", ".jsonl", lambda path: "sweep" in _heading(path))
NAME, RESULTS, FRESH = "pieces.jsonl", "results.csv", "fresh.csv"


class Journal:
    def __init__(self, folder: Folder | None, plan: Plan) -> None:
        self.results: dict[str, Floats] = {}
        self.path = folder.target(NAME, JOURNAL) if folder else None
        if folder and self.path:
            heading = {"format": 1, "sweep": plan.fingerprint, "poise": version()}
            if self._can_go_on(folder, self.path, heading) and plan.is_plain_data:
                self._read(self.path)
            else:
                write_bytes(self.path, json.dumps(heading).encode())

    def has(self, piece: Piece) -> bool:
        found = self.results.get(piece.key)
        return found is not None and found.shape == (len(piece.seeds), piece.width)

    def keep(self, piece: Piece, result: Result) -> None:
        self.results[piece.key] = np.array(result)
        if self.path:
            # The line begins with its line break, so one that a kill cut short stays apart.
            with self.path.open("ab") as file:
                file.write(b"\n" + json.dumps([piece.key, result]).encode())

    def _can_go_on(self, folder: Folder, path: Path, heading: dict[str, object]) -> bool:
        if not folder.guard.owns(path, JOURNAL):
            return False
        if (old := _heading(path)).get("poise") != heading["poise"]:
            _set_aside(folder.path)
        elif old != heading and not folder.guard.force:
            raise PoiseError(
                f"{folder.path} holds a different sweep: "
                "use another --out, undo the change, or replace it with --force"
            )
        return old == heading

    def _read(self, path: Path) -> None:
        with path.open("rb") as file:
            file.readline()
            for line in file:
                with suppress(ValueError, TypeError):  # that piece is simply done again
                    key, result = json.loads(line)
                    self.results[key] = np.array(result, float)


def _heading(path: Path) -> dict[str, object]:
    return dict(json.loads(head(path).splitlines()[0]))


def _set_aside(folder: Path) -> None:
    """Another version's results cannot be mixed with this one's, and may have taken days."""
    (older := unused_name(folder / "older")).mkdir()
    for path in (folder / name for name in (NAME, RESULTS, FRESH)):
        if path.exists():
            path.rename(older / path.name)
    logging.getLogger("poise").warning(
        f"Another version of Poise swept into {folder}. Its results are now in {older}."
    )
