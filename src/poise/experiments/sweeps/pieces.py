"""A piece of a sweep: one configuration on a few seeds. It is plain data, so it can travel."""

import hashlib
import json
import threading
from typing import Any, NamedTuple

import numpy as np

from poise.api.registry import Algo
from poise.api.run import Run
from poise.api.setup import Setup
from poise.domains.registry import stored_task
from poise.domains.task import Task
from poise.evaluation.progress import MEASURES
from poise.settings import Json

COLUMNS = ("return", "length", "success", "steps", "episodes")
CURVE_POINTS = 20
MEASURED = len(COLUMNS) + CURVE_POINTS  # where the measures at the checkpoints begin
Result = list[list[float]]  # for each seed: the columns, the points of its curve, and its measures


class Piece(NamedTuple):
    algo: Algo
    preset: str
    settings: Json
    seeds: range

    @property
    def width(self) -> int:
        """Of a seed's result."""
        return MEASURED + int(self.settings.get("checkpoints", 0)) * len(MEASURES)

    @property
    def key(self) -> str:
        algo = [type(self.algo).__qualname__, self.algo]
        text = json.dumps([algo, self.settings, self.seeds], sort_keys=True, default=repr)
        return hashlib.sha256(text.encode()).hexdigest()[:24]


def work(task: Task, piece: Piece, stop: threading.Event) -> Result | None:
    """Train and score, on this thread alone. None if it was asked to stop."""
    setup = Setup.resolve(task, piece.algo, piece.preset, {}, piece.settings)
    run = Run(setup, len(piece.seeds), piece.seeds[0])
    run.require()
    run.process.run_here(stop)
    if stop.is_set():
        return None
    scores = np.array(run.scores(jobs=1), float)
    stretches = [run.curve(row).in_even_stretches(CURVE_POINTS) for row in range(len(scores))]
    curves = np.array(stretches, np.float32)
    kept = [np.reshape(run.measures(1), (len(scores), -1))] if piece.width > MEASURED else []
    return list(np.column_stack([scores, run.steps, run.episodes, curves, *kept]).tolist())


def work_remotely(source: Json, *piece: Any) -> Result | None:
    """The same on a machine that has Poise, and none of the user's files."""
    return work(stored_task(source), Piece(*piece), threading.Event())
