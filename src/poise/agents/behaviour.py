"""Exploring by a table and stepping towards a target, which all value learners do alike."""

from typing import NamedTuple

from poise.agents.adaptation import Adaptation, Unadapted
from poise.agents.exploration import Exploration, Situation
from poise.agents.schedules import Schedule
from poise.agents.values import Uncounted, Values, Visit, Visits
from poise.compile import Context, Vector, part, put
from poise.compile.tuples import item
from poise.features.features import Location


class Outlook(NamedTuple):
    """The state that a step has reached."""

    values: Vector  # of each action
    action: int  # the one that exploration picks there
    chances: Vector  # that it picks each


@part
class Behaviour(NamedTuple):
    q: Values
    visits: Visits | Uncounted
    exploration: Exploration
    step_size: Schedule
    adaptation: Adaptation | Unadapted

    def choose(self, values: Vector, state: Location, now: Context) -> int:
        here = Situation(values, self.visits.at(state), now.age == 0, self.q.vectors)
        return self.exploration.choose(here, now)

    def outlook(self, values: Vector, state: Location, now: Context, weighed: bool) -> Outlook:
        """The compiler drops whatever of it is not read, but for a long row of chances."""
        there = Situation(values, self.visits.at(state), False, self.q.vectors)
        chances = self.exploration.chances(there, now) if weighed else self.q.vectors.nothing()
        return Outlook(values, self.exploration.choose(there, now), chances)

    def visit(self, state: Location, action: int, error: float, now: Context) -> Visit:
        """Count it, and work out its step sizes."""
        sizes = state[1]
        for corner in range(len(sizes)):
            share = self.q.share(state, corner)
            slot = self.q.slot(item(state[0], corner), action)
            size = self.size(slot, self.visits.visit(slot, abs(share)), error, now)
            sizes = put(sizes, corner, share * size)
        return Visit(state, action, sizes)

    def size(self, slot: int, visits: float, error: float, now: Context) -> float:
        return self.step_size.at(now.progress, visits) * self.adaptation.factor(slot, error)
