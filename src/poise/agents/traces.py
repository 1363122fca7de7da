"""Which past steps an error corrects."""

from math import ceil, log
from typing import Literal

from poise.agents.agent import AgentSpec
from poise.agents.values import Values, Visit, scaled
from poise.compile import Floats, Integers, Part
from poise.compile.numbers import unsigned
from poise.compile.tuples import item

MAX_TRACE = 10_000
Kind = Literal["accumulating", "replacing", "true-online"]


class Credit(Part):
    """Without traces, it is the latest step alone."""

    def assign(self, table: Values, visit: Visit, error: float, cut: bool) -> None:
        """Correct a visit, and perhaps earlier ones. `cut` forgets those."""
        table.correct(visit, error)

    def scale(self, ratio: float) -> None:
        """Weigh the earlier ones by an importance ratio."""

    def expect(self, worth: float) -> None:
        """Hear what the next step's action was worth before the latest correction."""


class Traces(Credit):
    """Accumulating eligibility traces, kept as a ring of the latest steps."""

    decay: float
    slots: Integers  # steps x corners, in a row
    sizes: Floats
    newest: Integers  # its place in the ring
    earlier: Integers  # how many steps before it are not yet cut

    def assign(self, table: Values, visit: Visit, error: float, cut: bool) -> None:
        self.extend(table, visit, error, cut)

    def extend(self, table: Values, visit: Visit, error: float, cut: bool) -> None:
        corners = len(visit.sizes)
        length = len(self.slots) // corners
        at = self.newest[0] = self.newest[0] + 1 if self.newest[0] + 1 < length else 0
        earlier = self.earlier[0] = min(self.earlier[0] + 1, length - 1) * (not cut)
        for corner in range(corners):
            place = unsigned(at * corners + corner)
            self.slots[place] = table.slot(item(visit.state[0], corner), visit.action)
            self.sizes[place] = item(visit.sizes, corner)
        for _ in range(earlier + 1):
            for corner in range(corners):
                place = unsigned(at * corners + corner)
                table.add_to(self.slots[place], error * self.sizes[place])
            error *= self.decay
            at = (at or length) - 1

    def scale(self, ratio: float) -> None:
        for place in range(len(self.sizes)):
            self.sizes[place] *= ratio


class Matching(Traces):
    """Traces that depend on what a new step shares with the earlier ones."""

    marks: Values  # all 0, but for a moment

    def overlap(self, visit: Visit, clear: bool) -> float:
        """The decayed trace times the visit's features. `clear` takes those out of the trace."""
        marks, corners, total = self.marks, len(visit.sizes), 0.0
        marks.add(visit.state, visit.action, 1.0)
        at, fade = self.newest[0], self.decay
        for _ in range(self.earlier[0] + 1):
            for corner in range(corners):
                place = unsigned(at * corners + corner)
                mark = marks.slots[unsigned(self.slots[place])]
                total += fade * self.sizes[place] * mark
                if clear and mark != 0:
                    self.sizes[place] = 0.0
            at, fade = (at or len(self.slots) // corners) - 1, fade * self.decay
        for corner in range(corners):
            slot = marks.slot(item(visit.state[0], corner), visit.action)
            marks.add_to(slot, -marks.slots[slot])
        return total


class Replacing(Matching):
    """Singh and Sutton (1996): a visit sets an entry's trace, and does not add to it."""

    def assign(self, table: Values, visit: Visit, error: float, cut: bool) -> None:
        if not cut:
            self.overlap(visit, True)
        self.extend(table, visit, error, cut)


class TrueOnline(Matching):
    """Dutch traces (van Seijen and others, 2016), which equal the online lambda-return."""

    expected: Floats

    def assign(self, table: Values, visit: Visit, error: float, cut: bool) -> None:
        shared = drift = 0.0
        if not cut:
            shared = self.overlap(visit, False)
            drift = table.of(visit.state, visit.action) - self.expected[0]
        self.extend(table, scaled(visit, 1 - shared), error + drift, cut)
        table.correct(visit, -drift)

    def expect(self, worth: float) -> None:
        self.expected[0] = worth


def credit(
    spec: AgentSpec,
    name: str,
    table: Values,
    decay: float,
    length: int,
    kind: Kind = "accumulating",
) -> Credit:
    if not decay:
        return Credit()
    memory, shape = spec.memory, (length, spec.corners)
    ring = (
        decay,
        memory.integers(f"{name}_slots", *shape, below=len(table.slots)).reshape(-1),
        memory.floats(f"{name}_shares", *shape).reshape(-1),
        memory.integers(f"{name}_newest", below=length),
        memory.integers(f"{name}_earlier", below=length),
    )
    if kind == "accumulating":
        return Traces(*ring)
    marks = table._replace(slots=memory.scratch(len(table.slots)), boost=1.0)
    if kind == "replacing":
        return Replacing(*ring, marks)
    return TrueOnline(*ring, marks, memory.floats(f"{name}_expected"))


def fades_after(decay: float, share: float) -> int:
    """The steps until a trace has fallen to this share."""
    return min(ceil(log(share) / log(decay)), MAX_TRACE) if 0 < decay < 1 else MAX_TRACE
