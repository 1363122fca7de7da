"""The finished pieces of a sweep: a file that only ever grows, with one line of JSON for each."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np

from poise.compiled import Floats
from poise.errors import PoiseError
from poise.experiments.sweeps.pieces import COLUMNS, CURVE_POINTS, Piece, Result
from poise.files import write_bytes

NAME = "pieces.jsonl"


class Journal:
    def __init__(self, folder: Path | None, fingerprint: str) -> None:
        self.results: dict[str, Floats] = {}
        self.path = folder / NAME if folder else None
        if self.path:
            self._open(self.path, json.dumps({"format": 1, "sweep": fingerprint}).encode())

    def has(self, piece: Piece) -> bool:
        found = self.results.get(piece.key)
        return found is not None and found.shape == (len(piece.seeds), len(COLUMNS) + CURVE_POINTS)

    def keep(self, piece: Piece, result: Result) -> None:
        self.results[piece.key] = np.array(result)
        if self.path:
            # The line begins with its line break, so one that a kill cut short stays apart.
            with self.path.open("ab") as file:
                file.write(b"\n" + json.dumps([piece.key, result]).encode())

    def _open(self, path: Path, heading: bytes) -> None:
        if not path.exists():
            if any(path.with_name(name).exists() for name in ("results.csv", "report.html")):
                raise PoiseError(
                    f"{path.parent} holds results that are not a sweep's: use another --out"
                )
            write_bytes(path, heading)
        with path.open("rb") as file:
            if file.readline().strip() != heading:
                raise PoiseError(
                    f"{path.parent} holds a different sweep: use another --out, or undo the change"
                )
            for line in file:
                with suppress(ValueError, TypeError):  # that piece is simply done again
                    key, result = json.loads(line)
                    self.results[key] = np.array(result, float)
