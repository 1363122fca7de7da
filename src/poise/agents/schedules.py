"""How a step size or an exploration rate changes during a run."""

from typing import NamedTuple, Protocol

from poise.compile import part


class Schedule(Protocol):
    def at(self, progress: float, visits: float) -> float:
        """The value when this share of the budget is spent, on this visit to an entry."""


@part
class Constant(NamedTuple):
    value: float

    def at(self, progress: float, visits: float) -> float:
        return self.value


@part
class Polynomial(NamedTuple):
    """Linear or quadratic: one part for both, so that they share compiled code."""

    end: float
    linear: float = 0.0
    quadratic: float = 0.0

    def at(self, progress: float, visits: float) -> float:
        left = 1.0 - progress
        return self.end + left * (self.linear + left * self.quadratic)


@part
class Exponential(NamedTuple):
    initial: float
    ratio: float  # of the last value to the first

    def at(self, progress: float, visits: float) -> float:
        return float(self.initial * self.ratio**progress)


@part
class PerVisit(NamedTuple):
    """Meets Robbins and Monro's (1951) conditions when the power is in (0.5, 1]."""

    initial: float
    power: float

    def at(self, progress: float, visits: float) -> float:
        return float(self.initial / max(visits, 1.0) ** self.power)
