"""How an agent chooses its actions while it learns."""

from math import exp, inf
from typing import NamedTuple, Protocol

from poise.compiled import Vector, inline, largest, part, put
from poise.compiled.random import below, uniform
from poise.learners.schedules import Schedule


class Situation(NamedTuple):
    """What an agent knows when it chooses."""

    values: Vector  # of each action
    visits: Vector  # to each action; zeros unless some part needs them
    progress: float
    first: bool  # whether this is an episode's first step


class Exploration(Protocol):
    def choose(self, situation: Situation, luck: int) -> int: ...


@part
class EpsilonGreedy(NamedTuple):
    epsilon: Schedule
    exploring_starts: bool

    def choose(self, situation: Situation, luck: int) -> int:
        explores = uniform(luck) < self.rate(situation)
        return any_from(situation.values, -inf if explores else largest(situation.values), luck)

    def rate(self, situation: Situation) -> float:
        visit = 1.0
        for action in range(len(situation.visits)):
            visit += situation.visits[action]
        rate = self.epsilon.at(situation.progress, visit)
        return 1.0 if self.exploring_starts & situation.first else rate


@inline
def any_from(values: Vector, bar: float, luck: int) -> int:
    """A fair choice among the actions whose values reach the bar."""
    candidates = 0
    for action in range(len(values)):
        candidates += values[action] >= bar
    skipped = below(luck, candidates)
    chosen = seen = 0
    for action in range(len(values) - 1):
        seen += values[action] >= bar
        chosen += seen <= skipped
    return chosen


@inline
def softmax(values: Vector, temperature: float) -> Vector:
    """Each action's chance. Counting down from the best keeps `exp` from overflowing."""
    best, total = largest(values), 0.0
    for action in range(len(values)):
        values = put(values, action, exp((values[action] - best) / temperature))
        total += values[action]
    for action in range(len(values)):
        values = put(values, action, values[action] / total)
    return values


@inline
def sample(chances: Vector, luck: int) -> int:
    left, chosen = uniform(luck), 0
    for action in range(len(chances) - 1):
        left -= chances[action]
        chosen += left >= 0
    return chosen
