"""How an agent chooses its actions while it learns. An action worth -inf is never chosen."""

from math import exp, inf, log, sqrt
from typing import NamedTuple, Protocol

from poise.agents.schedules import Schedule
from poise.compile import Context, Part, Vector, inline, largest, part, put
from poise.compile.tuples import nth_reaching
from poise.compile.vectors import Vectors

ANY = -1e300  # a bar that every action reaches


class Situation(NamedTuple):
    """What an agent knows when it chooses."""

    values: Vector  # of each action
    visits: Vector  # to each action; zeros unless some part needs them
    first: bool  # whether this is an episode's first step
    vectors: Vectors  # to work in


class Exploration(Protocol):
    def choose(self, situation: Situation, now: Context) -> int: ...

    def chances(self, situation: Situation, now: Context) -> Vector:
        """How likely `choose` is to pick each action, after the first step."""


@part
class EpsilonGreedy(NamedTuple):
    epsilon: Schedule
    exploring_starts: bool

    def choose(self, situation: Situation, now: Context) -> int:
        explores = (
            now.uniform(0) < self.rate(situation, now)
        ) | self.exploring_starts & situation.first
        return any_from(situation.values, ANY if explores else largest(situation.values), now)

    def chances(self, situation: Situation, now: Context) -> Vector:
        values, rate = situation.values, self.rate(situation, now)
        chances = even_from(values, largest(values), situation.vectors.fresh())
        random = even_from(values, ANY, situation.vectors.fresh())
        for action in range(len(values)):
            chances = put(chances, action, (1 - rate) * chances[action] + rate * random[action])
        return chances

    def rate(self, situation: Situation, now: Context) -> float:
        visit = 1.0
        for action in range(len(situation.visits)):
            visit += situation.visits[action]
        return self.epsilon.at(now.progress, visit)


@part
class Softmax(NamedTuple):
    temperature: Schedule
    exploring_starts: bool

    def choose(self, situation: Situation, now: Context) -> int:
        if self.exploring_starts and situation.first:
            return any_from(situation.values, ANY, now)
        return sample(self.chances(situation, now), now)

    def chances(self, situation: Situation, now: Context) -> Vector:
        temperature = self.temperature.at(now.progress, 1.0)
        return softmax(situation.values, temperature, situation.vectors.fresh())


class CountBonus(Part):
    """Greedy, with a bonus that falls with the root of the visits (Strehl and Littman, 2008)."""

    bonus: float
    exploring_starts: bool

    def choose(self, situation: Situation, now: Context) -> int:
        hopes = self.hopes(situation)
        return any_from(
            hopes, ANY if self.exploring_starts & situation.first else largest(hopes), now
        )

    def chances(self, situation: Situation, now: Context) -> Vector:
        hopes = self.hopes(situation)
        return even_from(hopes, largest(hopes), hopes)

    def hopes(self, situation: Situation) -> Vector:
        hopes = situation.vectors.fresh()
        for action in range(len(hopes)):
            bonus = self.bonus / sqrt(1 + max(situation.visits[action], 0.0))
            hopes = put(hopes, action, situation.values[action] + bonus)
        return hopes


class UpperBound(CountBonus):
    """UCB (Auer, Cesa-Bianchi and Fischer, 2002), in each state. Untried actions come first."""

    def hopes(self, situation: Situation) -> Vector:
        hopes, visit = situation.vectors.fresh(), 1.0
        for action in range(len(hopes)):
            visit += situation.visits[action]
        doubt = self.bonus * sqrt(log(visit))
        for action in range(len(hopes)):
            value, tries = situation.values[action], situation.visits[action]
            untried = -ANY if value > -inf else value
            hopes = put(hopes, action, value + doubt / sqrt(tries) if tries > 0 else untried)
        return hopes


@inline
def any_from(values: Vector, bar: float, now: Context) -> int:
    """A fair choice among the actions whose values reach the bar."""
    return nth_reaching(values, bar, now.below(reaching(values, bar), 1))


@inline
def even_from(values: Vector, bar: float, chances: Vector) -> Vector:
    """The chances of that choice."""
    share = 1 / reaching(values, bar)
    for action in range(len(values)):
        chances = put(chances, action, share if values[action] >= bar else 0.0)
    return chances


@inline
def reaching(values: Vector, bar: float) -> int:
    count = 0
    for action in range(len(values)):
        count += values[action] >= bar
    return count


@inline
def softmax(values: Vector, temperature: float, chances: Vector) -> Vector:
    """Each action's chance. Counting down from the best keeps `exp` from overflowing."""
    best, total = largest(values), 0.0
    for action in range(len(values)):
        chances = put(chances, action, exp((values[action] - best) / temperature))
        total += chances[action]
    for action in range(len(values)):
        chances = put(chances, action, chances[action] / total)
    return chances


@inline
def sample(chances: Vector, now: Context) -> int:
    left, chosen = now.uniform(0), 0
    for action in range(len(chances) - 1):
        left -= chances[action]
        chosen += left >= 0
    return chosen
