"""A figure: the few lines that make its data, and what to draw and check of them."""

import inspect
import logging
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from poise.evaluation.examples import Cells, Check, Example, Finding, Lines
from poise.evaluation.statistics import Band, band
from poise.settings import Json

Data = dict[Any, Any]  # by whatever a figure varies
Runs = Json  # the keywords `seeds`, `seed` and `jobs`
Shown = tuple[Sequence[Lines | Cells], Sequence[Check | Finding]]
VERBS = ("policy_values", "predict", "prepare", "solve", "train")


class Figure(NamedTuple):
    number: str  # such as "7.2" or "example 6.2"
    title: str
    make: Callable[[Runs], Data]  # its docstring tells the reader about the figure
    show: Callable[[Data], Shown]
    runs: int = 0  # or 0 if nothing in it is random

    def example(self, runs: Runs) -> Example:
        runs = runs | {"seeds": runs["seeds"] or self.runs}
        with _quietly():
            panels, checks = self.show(self.make(runs))
        label = self.number if " " in self.number else f"figure {self.number}"
        return Example(
            f"{label.capitalize()}: {self.title}",
            " ".join((self.make.__doc__ or "").split()),
            checks,
            panels,
            label.replace(" ", "-"),
            runs["seeds"] * bool(self.runs),
            self.code(runs),
        )

    def code(self, runs: Runs) -> str:
        """The body of `make`, as a program."""
        body = textwrap.dedent(inspect.getsource(self.make).split('"""')[-1]).strip()
        body = re.sub(r": (Data|Runs) =", " =", body)
        verbs = ", ".join(verb for verb in VERBS if re.search(rf"\b{verb}\(", body))
        lines = ["import numpy as np"] * ("np." in body) + [f"from poise import {verbs}", ""]
        if self.runs:
            lines.append(f'runs = {{"seeds": {runs["seeds"]}, "seed": {runs["seed"]}}}')
        return "\n".join([*lines, re.sub(r"^return (data$)?", _result, body, flags=re.M)]).strip()


@contextmanager
def _quietly() -> Iterator[None]:
    """Some of the book's step sizes diverge, and its figures are there to show that."""
    logger = logging.getLogger("poise")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def _result(found: re.Match[str]) -> str:
    return "" if found[1] else "data = "


def curves(
    samples: Mapping[Any, ArrayLike], label: str = "{}", x: ArrayLike | None = None
) -> dict[str, Band]:
    """Each has runs x points, or just points. Without `x`, they count from 1."""
    tables = {
        label.format(key): np.atleast_2d(np.asarray(table, float)) for key, table in samples.items()
    }
    return {
        name: band(np.arange(1.0, table.shape[1] + 1) if x is None else np.asarray(x, float), table)
        for name, table in tables.items()
    }


def means(
    samples: Mapping[Any, Any], order: Sequence[Any], points: Any, label: str = "{}"
) -> dict[str, float]:
    """Of these curves, over their runs and some of their points."""
    return {label.format(key): float(np.mean(samples[key][..., points])) for key in order}


def row(
    what: str, published: Sequence[float], found: Sequence[float], allowed: float
) -> list[Check]:
    pairs = enumerate(zip(published, found, strict=True), 1)
    return [Check(f"{what}, cell {cell}", value, ours, allowed) for cell, (value, ours) in pairs]
