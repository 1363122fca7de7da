"""A published example: what to draw of it, and how Poise's data bear out what is said of it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from poise.evaluation.statistics import Band


class Check(NamedTuple):
    what: str
    expected: float
    found: float
    allowed: float  # the expected value's rounding, or the looseness of an "about"
    source: str = "published"  # or "computed", apart from Poise, where no book prints it

    @property
    def agrees(self) -> bool:
        return bool(abs(self.found - self.expected) <= self.allowed)


class Finding(NamedTuple):
    """A claim that some numbers rise, in the order given."""

    what: str
    measure: str
    numbers: Mapping[str, float]

    @property
    def agrees(self) -> bool:
        return all(low < high for low, high in pairwise(self.numbers.values()))


class Lines(NamedTuple):
    curves: Mapping[str, Band]
    x_label: str
    y_label: str
    limits: tuple[float, float] | None = None  # of y
    logs: str = ""  # the axes that are logarithmic


class Cells(NamedTuple):
    """Numbers or words on a grid."""

    title: str
    values: Mapping[tuple[int, int], float | str]
    down: str = "row"
    across: str = "column"
    rising: bool = False  # the first number rises up the page
    limits: tuple[float, float] | None = None
    rows: Sequence[str] = ()  # their names, if they are not their numbers


class Example(NamedTuple):
    title: str
    about: str
    checks: Sequence[Check | Finding]
    panels: Sequence[Lines | Cells] = ()
    name: str = ""  # of its files
    runs: int = 0
    code: str = ""
