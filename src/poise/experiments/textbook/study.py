"""The textbook study. Much of it is compiling, which threads cannot share, so it uses processes."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import partial
from typing import TYPE_CHECKING

from poise.api.processes import pool_of
from poise.compile.waiting import POLL
from poise.errors import PoiseError
from poise.evaluation.examples import Example
from poise.experiments.folder import Folder
from poise.experiments.pendulum import Progress
from poise.experiments.textbook import (
    approximation,
    bandits,
    control,
    dyna,
    multistep,
    planning,
    returns,
    temporal_differences,
)
from poise.experiments.textbook.figure import Figure, Runs
from poise.experiments.textbook.others import others
from poise.settings import Given

if TYPE_CHECKING:
    from poise.reports.document import Report

# The slowest first. The figures of a file share compiled code, so they stay together.
PARTS = multistep, approximation, control, bandits, temporal_differences, returns, dyna, planning
FIGURES: dict[str, Figure] = {figure.number: figure for part in PARTS for figure in part.FIGURES}
Work = Callable[[Runs], list[Example]]


def textbook(
    settings: Given, seeds: int | None, seed: int, jobs: int, folder: Folder | None, tell: Progress
) -> "Report":
    from poise.reports.examples import examples_report

    for name in settings.keys() - {"only"}:
        raise PoiseError(f"{name} does not apply here: the textbook's examples are fixed")
    chosen = _chosen(settings.get("only"))
    groups = [[f.number for f in part.FIGURES if f.number in chosen] for part in PARTS]
    works: list[Work] = [partial(_examples, group) for group in groups if group]
    works += [others] * ("only" not in settings)
    workers = min(jobs, len(works))
    runs = {"seeds": seeds, "seed": seed, "jobs": jobs // workers}
    found = _apart(works, runs, workers, tell) if workers > 1 else [work(runs) for work in works]
    return examples_report(sorted((each for part in found for each in part), key=_place))


def _chosen(only: object) -> Sequence[str]:
    """A number names a figure, or else the example that has that number."""
    if only is None:
        return list(FIGURES)
    chosen = []
    for given in only if isinstance(only, list | tuple) and only else str(only).split(","):
        name = re.sub(r"^(ex\w*?|example)\W*(?=\d)", "example ", str(given).strip().lower())
        name = re.sub(r"^fig[a-z]*\W*", "", name)
        if not (known := [n for n in (name, f"example {name}") if n in FIGURES]):
            listed = ", ".join(sorted(FIGURES, key=_numbers))
            raise PoiseError(f"there is no figure {given!r}: choose from {listed}")
        chosen.append(known[0])
    return chosen


def _examples(numbers: Sequence[str], runs: Runs) -> list[Example]:
    return [FIGURES[number].example(runs) for number in numbers]


def _apart(works: Sequence[Work], runs: Runs, workers: int, tell: Progress) -> list[list[Example]]:
    with pool_of(workers) as pool:
        futures = [pool.submit(work, runs) for work in works]
        while waiting := wait(futures, POLL).not_done:
            tell(0.8 * (1 - len(waiting) / len(works)), "the book's figures")
        return [future.result() for future in futures]


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def _place(example: Example) -> tuple[int, bool, list[int]]:
    """By chapter, with its examples before its figures, and then what is not from the book."""
    numbers = _numbers(example.name) or [99]
    return numbers[0], example.name.startswith("figure"), numbers
