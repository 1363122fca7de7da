"""`sweep`: score every configuration, pick the best, and score that again on fresh seeds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import isnan, nan
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from poise.api.frames import frame
from poise.api.registry import is_agent
from poise.api.training import as_written
from poise.compile import Floats
from poise.errors import PoiseError
from poise.evaluation.progress import MEASURES
from poise.evaluation.statistics import Estimate, interquartile_mean, without_rounding
from poise.experiments.folder import Folder
from poise.experiments.pendulum import Progress
from poise.experiments.sweeps.executors import Executor, executor
from poise.experiments.sweeps.journal import FRESH, RESULTS, Journal
from poise.experiments.sweeps.pieces import COLUMNS, MEASURED, Piece, Result
from poise.experiments.sweeps.plan import PIECE, Plan, Point, read_plan
from poise.experiments.sweeps.search import searcher
from poise.files.reading import PathLike
from poise.files.sheets import csv_bytes, has_heading
from poise.files.writing import Guard, Kind, write_bytes
from poise.language import checked
from poise.reports.destination import Formats
from poise.settings import Given, Json, shown

if TYPE_CHECKING:
    from pandas import DataFrame

    from poise.reports.document import Report

ROWS = Kind(
    "a sweep's results",
    ".csv",
    partial(has_heading, pattern=f"configuration,.*,{','.join(COLUMNS)}"),
)


@dataclass
class Sweep:
    """The results of `sweep`, for each configuration and seed."""

    plan: Plan
    language: str = "en"  # of its report
    points: list[Point] = field(default_factory=list)  # the settings of each configuration
    results: list[Floats] = field(default_factory=list)  # for each point, seeds x columns
    fresh: list[Floats] = field(default_factory=list)  # the best two, on new seeds
    steps: int = 0  # that this call made, and the time that it took over them
    seconds: float = 0.0

    @property
    def fresh_seeds(self) -> range:
        return range(self.plan.seeds.stop, self.plan.seeds.stop + len(self.plan.seeds))

    def ranking(self) -> list[int]:
        """By the interquartile mean of the return; then by its mean, and then by the length."""
        returns, lengths = np.array([result[:, :2].T for result in self.results]).swapaxes(0, 1)
        haste = self.plan.task.facts.haste
        keys = haste * lengths.mean(axis=1), -returns.mean(axis=1), -interquartile_mean(returns)
        return list(np.lexsort(without_rounding(np.array(keys))).tolist())

    @property
    def winner(self) -> Point:
        """The settings of the best configuration."""
        return self.points[self.ranking()[0]]

    @property
    def score(self) -> Estimate:
        """The winner's return on the fresh seeds."""
        return Estimate.of(self.fresh[0][:, 0])

    def rows(self) -> list[list[object]]:
        """A heading, and a row for each configuration and seed."""
        return self._rows(dict(enumerate(self.results)), self.plan.seeds)

    def to_frame(self) -> "DataFrame":
        """Those rows. With checkpoints, there is one for each of them, as in a run's frame."""
        heading, *rows = self.rows()
        if all(result.shape[1] > MEASURED for result in self.results):
            heading[-len(COLUMNS) :] = MEASURES
            points = (seed.tolist() for result in self.results for seed in _measures(result))
            pairs = zip(rows, points, strict=True)
            rows = [row[: -len(COLUMNS)] + point for row, own in pairs for point in own]
        columns = zip(map(str, heading), zip(*rows, strict=True), strict=True)
        return frame({name: [nan if v is None else v for v in values] for name, values in columns})

    @cached_property
    def report(self) -> "Report":
        """The ranking, learning curves and sensitivity plots."""
        from poise.reports.charts import composing
        from poise.reports.sweep import Swept, sweep_report

        swept = [
            Swept(point, result[:, len(COLUMNS) : MEASURED], _measures(result), *result.T[:4])
            for point, result in zip(self.points, self.results, strict=True)
        ]
        fresh = [result[:, 0] for result in self.fresh]
        with composing(self.language):
            return sweep_report(self.plan.task.name, swept, self.ranking(), fresh, self.plan.fixed)

    def as_dict(self) -> Json:
        """What the command prints with `--json`."""
        return {
            "configurations": len(self.points),
            "seeds": len(self.plan.seeds),
            "steps": self.steps,
            "seconds": self.seconds,
            "winner": self.winner,
            "return": self.score.value,
            "interval": self.score[1:],
            "fresh_seeds": list(self.fresh_seeds),
        }

    def write(self, folder: Folder) -> None:
        write_bytes(folder.target(RESULTS, ROWS), csv_bytes(self.rows()))
        fresh = dict(zip(self.ranking(), self.fresh, strict=False))
        write_bytes(folder.target(FRESH, ROWS), csv_bytes(self._rows(fresh, self.fresh_seeds)))
        folder.publish(self.report)

    def _rows(self, results: Mapping[int, Floats], seeds: range) -> list[list[object]]:
        rows: list[list[object]] = [["configuration", *self.plan.space, "seed", *COLUMNS]]
        for number, result in results.items():
            values = [
                v if type(v) in (int, float) else shown(v) for v in self.points[number].values()
            ]
            for seed, (*scores, steps, episodes) in zip(
                seeds, result[:, : len(COLUMNS)].tolist(), strict=True
            ):
                known = [None if isnan(score) else score for score in scores]
                rows.append([number, *values, seed, *known, int(steps), int(episodes)])
        return rows


def _measures(result: Floats) -> Floats:
    """Seeds x checkpoints x measures."""
    checkpoints = (result.shape[1] - MEASURED) // len(MEASURES)
    return result[:, MEASURED:].reshape(len(result), checkpoints, len(MEASURES))


def sweep(
    plan: PathLike | Given,
    *,
    out: PathLike | None = None,
    to: Formats = (),
    language: str = "en",
    force: bool = False,
    jobs: int | None = None,
    scheduler: Any = None,
    config: PathLike | None = None,
    progress: Progress = lambda share, remark: None,
    **settings: object,
) -> Sweep:
    """Run a sweep file, or a dict like one. `scheduler` is a Dask client, or an address.

    With `out`, each piece is kept there as it arrives, and a second call finishes the rest.
    `to` and `language` are as for `report`.
    """
    result = Sweep(read_plan(plan, as_written(config, settings)), checked(language))
    search = searcher(result.plan) if result.plan.trials else None
    result.plan.check()
    if scheduler is not None and any(is_agent(result.plan.algo(p)) for p in result.plan.points):
        raise PoiseError("your own agent cannot travel to a cluster: sweep without a scheduler")
    inputs = config, result.plan.task.path, None if isinstance(plan, Mapping) else plan
    folder = Folder.at(out, to, Guard(force, inputs))
    for name in (RESULTS, FRESH):
        if folder:
            folder.target(name, ROWS)
    with executor(result.plan.task, jobs, scheduler) as execute:
        runner = _Runner(result, Journal(folder, result.plan), execute, progress)

        def try_out(points: list[Point]) -> list[float]:
            found = runner.results(points, result.plan.seeds)
            result.points += points
            result.results += found
            return [float(interquartile_mean(each[:, 0])) for each in found] if search else []

        if search:
            search(try_out)
        else:
            try_out(result.plan.points)
        finalists = [result.points[number] for number in result.ranking()[:2]]
        result.fresh = runner.results(finalists, result.fresh_seeds)
    if folder:
        progress(1.0, "writing the report")
        result.write(folder)
    return result


@dataclass
class _Runner:
    sweep: Sweep
    journal: Journal
    execute: Executor
    progress: Progress

    def results(self, points: list[Point], seeds: range) -> list[Floats]:
        began, groups = perf_counter(), [self._pieces(point, seeds) for point in points]
        needed = {
            piece.key: piece for group in groups for piece in group if not self.journal.has(piece)
        }
        self.execute(list(needed.values()), self._keep, self._poll)
        self.sweep.seconds += perf_counter() - began
        return [np.vstack([self.journal.results[piece.key] for piece in group]) for group in groups]

    def _pieces(self, point: Point, seeds: range) -> list[Piece]:
        setup, size = (
            self.sweep.plan.setup(point),
            1 if self.sweep.plan.task.facts.serial else PIECE,
        )
        algo, settings = self.sweep.plan.algo(point), setup.settings
        return [
            Piece(algo, setup.preset, settings, seeds[at : at + size])
            for at in range(0, len(seeds), size)
        ]

    def _keep(self, piece: Piece, result: Result) -> None:
        self.journal.keep(piece, result)
        self.sweep.steps += int(sum(row[COLUMNS.index("steps")] for row in result))

    def _poll(self, remark: str) -> None:
        plan = self.sweep.plan
        runs = sum(map(len, list(self.journal.results.values())))
        total = ((plan.trials or len(plan.points)) + 2) * len(plan.seeds)
        self.progress(min(1.0, runs / total), f"{runs:,} runs{remark}")
