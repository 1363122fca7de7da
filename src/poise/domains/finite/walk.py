"""From functions that list actions and outcomes to a table, by walking out from the starts."""

import logging
from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from math import inf, isfinite
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from poise.compile import Array, Integers
from poise.domains.labels import Labels, Numbering, brief, is_hashable, quoted
from poise.envs.tabular import SLACK, Outcomes
from poise.errors import PoiseError, failure

MAX_STATES, MAX_ACTIONS = 1_100_000, 1_000_000
MAX_SLOTS, MAX_OUTCOMES = 20_000_000, 40_000_000
LONGEST_STATE = 2000  # characters
FLAGS: dict[object, bool] = {False: False, True: True}  # which NumPy's, and 0 and 1, are equal to
Outcome = tuple[float, Hashable, float, bool]  # its chance, the next state, the reward, the ending


class TooLargeError(PoiseError):
    pass


def check_actions(actions: Sequence[object]) -> None:
    if len(actions) > MAX_ACTIONS:
        raise PoiseError(f"a state may have up to {MAX_ACTIONS:,} actions")


def place(state: object, action: object) -> str:
    return f"action {brief(action)} in state {brief(state)}"


class Rules(NamedTuple):
    """A problem as functions of a user's states and actions, which may be anything."""

    actions: Callable[[Any], Iterable[Any]]
    outcomes: Callable[[Any, Any], Iterable[Outcome]]
    name: str = "outcomes"  # of the user's function

    def legal(self, state: Hashable) -> list[Hashable]:
        try:
            found = self.actions(state)
            listed = list(islice(found, MAX_ACTIONS + 1)) if isinstance(found, Iterable) else None
        except Exception as error:
            raise failure(f"actions, for state {brief(state)},", error) from None
        if listed is None or not is_hashable(tuple(listed)):
            raise PoiseError(
                f"the actions of state {brief(state)} are {found!r:.80}, "
                "and must be a list of hashable values"
            )
        check_actions(listed)
        return sorted(listed, key=quoted) if isinstance(found, set | frozenset) else listed

    def listed(self, state: Hashable, action: Hashable) -> list[Outcome]:
        try:
            return list(self.outcomes(state, action))
        except PoiseError:
            raise
        except Exception as error:
            raise failure(f"{self.name}, for {place(state, action)},", error) from None


def fault(name: str, state: object, action: object, answer: object) -> PoiseError:
    """What is wrong with a `step`'s three values, or with the four of one of `outcomes`."""
    form = ["probability"] * (name != "step") + ["next_state", "reward", "terminated"]
    said = f"for {place(state, action)}, {name} gives"
    if not isinstance(answer, tuple | list) or len(answer) != len(form):
        return PoiseError(f"{said} {answer!r:.100}, and must give ({', '.join(form)})")
    *chance, target, reward, ended = answer
    if not is_hashable(target):
        return PoiseError(f"{said} the state {target!r:.100}, which is not hashable: use a tuple")
    if not (is_hashable(ended) and ended in FLAGS):
        return PoiseError(f"{said} {ended!r:.60} for terminated, which must be True or False")
    if chance and not (isinstance(chance[0], Real) and 0 <= float(chance[0]) <= 1 + SLACK):
        return PoiseError(f"{said} the probability {chance[0]!r:.60}")
    return PoiseError(f"{said} the reward {reward!r:.60}, which is not a finite number")


class Walk:
    """`on_growth` is called when the states have become many, and may refuse to go on."""

    def __init__(self, rules: Rules, on_growth: Callable[["Walk"], None] = lambda _: None) -> None:
        self.rules, self.on_growth = rules, on_growth
        self.states, self.actions = Numbering(), Numbering()
        self.queue: list[int] = []  # the states in which an action is taken
        self._queued = bytearray()
        self._rows, self._columns, self._ends, self._targets = (array("q") for _ in range(4))
        self._chances, self._rewards, self._endings = array("d"), array("d"), array("b")

    def include(self, state: Hashable) -> int:
        if (number := self.states.numbers.get(state)) is None:
            number = self._add(state)
        if not self._queued[number]:
            self._queued[number] = 1
            self.queue.append(number)
            if (count := len(self.queue)) % 200_000 == 20_000:
                logging.getLogger("poise").info(f"Finding the model: {count:,} states so far.")
                self.on_growth(self)
        return number

    def table(
        self, starts: Sequence[tuple[float, Hashable]], order: Sequence[Hashable] = ()
    ) -> tuple[Outcomes, Labels]:
        """States are sorted if they can be, and so are actions, unless they have an `order`."""
        openings = [(chance, self.include(state)) for chance, state in starts]
        self.actions = Numbering(dict.fromkeys(order))
        for row in self.queue:
            state = self.states.values[row]
            tried = [self._try(row, state, a) for a in dict.fromkeys(self.rules.legal(state))]
            if not any(tried):
                raise PoiseError(
                    f"state {brief(state)} has no legal action: give it one, "
                    "or let the step that leads to it end the episode"
                )
        return self._assembled(openings, sort_actions=not order)

    def _try(self, row: int, state: Hashable, action: Hashable) -> bool:
        """Record an action's outcomes, unless it proves illegal by paying -inf."""
        numbers, queued, kept, total = self.states.numbers, self._queued, [], 0.0
        for outcome in self.rules.listed(state, action):
            try:
                chance, target, reward, ended = outcome
                if reward == -inf and chance:
                    return False
                if not (chance >= 0 and isfinite(reward)):
                    raise ValueError
                kept.append((chance, target, numbers.get(target), reward, FLAGS[ended]))
            except (TypeError, ValueError, KeyError):
                name = self.rules.name
                raise fault(
                    name, state, action, outcome[1:] if name == "step" else outcome
                ) from None
            total += chance
        if not abs(total - 1) < SLACK:
            raise PoiseError(
                f"the probabilities of {place(state, action)} sum to {total:.7g}, not 1"
            )
        try:
            for chance, target, number, reward, ended in kept:
                if chance:
                    if number is None or not (ended or queued[number]):
                        number = self._ending(target) if ended else self.include(target)
                    self._targets.append(number)
                    self._chances.append(chance)
                    self._rewards.append(reward)
                    self._endings.append(ended)
            column = self.actions.numbers.get(action)
            self._columns.append(self.actions.add(action) if column is None else column)
            self._check_size()
        except TooLargeError as error:
            raise TooLargeError(f"{error}, going on from {place(state, action)}") from None
        self._rows.append(row)
        self._ends.append(len(self._targets))
        return True

    def _ending(self, state: Hashable) -> int:
        number = self.states.numbers.get(state)
        return self._add(state) if number is None else number

    def _add(self, state: Hashable) -> int:
        number = self.states.add(state)
        self._queued.append(0)
        if number % 100 == 99 or number < 100:  # a state that doubles would not reach 99
            check_state(state, number)
        return number

    def _check_size(self) -> None:
        if len(self._queued) * len(self.actions.values) > MAX_SLOTS:
            raise TooLargeError(f"it has over {MAX_SLOTS:,} pairs of a state and an action")
        if len(self._targets) > MAX_OUTCOMES:
            raise TooLargeError(f"it has over {MAX_OUTCOMES:,} outcomes")

    def _assembled(
        self, openings: list[tuple[float, int]], sort_actions: bool
    ) -> tuple[Outcomes, Labels]:
        (states, rank), count = _sorted(self.states), len(self.actions)
        actions, column = (
            _sorted(self.actions) if sort_actions else (self.actions, np.arange(count))
        )
        slots, ends = rank[self._rows] * count + column[self._columns], np.array(self._ends)
        sizes, lengths = np.ones(len(states) * count, int), np.diff(ends, prepend=0)
        sizes[slots] = lengths
        first = np.r_[0, sizes.cumsum()]
        # Any other slot has one ending: it pays nothing where no action is taken, and else -inf.
        owners = np.arange(len(states)).repeat(sizes.reshape(-1, count).sum(axis=1))
        idle = np.zeros(len(states))
        idle[rank[self.queue]] = -inf
        columns: tuple[Array, ...] = (
            owners,
            np.ones(len(owners)),
            idle[owners],
            np.ones(len(owners), int),
        )
        places = np.arange(ends[-1]) + (first[slots] - ends + lengths).repeat(lengths)
        found = rank[self._targets], self._chances, self._rewards, self._endings
        for whole, part in zip(columns, found, strict=True):
            whole[places] = part
        chances, numbers = zip(*openings, strict=True)
        starts = np.bincount(rank[list(numbers)], chances, len(states))
        return Outcomes._make([first, *columns, starts]), Labels(states, actions)


def check_state(state: Hashable, count: int) -> None:
    """Refuse to go on, after so many states of which this is the latest."""
    if count > MAX_STATES:
        raise TooLargeError(f"it has over {MAX_STATES:,} states, and they may have no end")
    with suppress(RecursionError, ValueError):
        if len(repr(state)) <= LONGEST_STATE:
            return
    raise TooLargeError(f"its states grow without end, past {LONGEST_STATE:,} characters")


def _sorted(found: Numbering) -> tuple[Numbering, Integers]:
    """And the new number of each."""
    values, order = found.values, list(range(len(found)))
    with suppress(TypeError):
        order = sorted(
            order, key=lambda n: (values[n] is None, isinstance(values[n], str), values[n])
        )
    return Numbering(values[number] for number in order), np.argsort(order)
