"""From a user's functions to their exact model, or to the reason why there is none."""

import inspect
import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from math import isclose
from typing import Any, NamedTuple

import numpy as np

from poise.domains.finite.walk import (
    FLAGS,
    MAX_OUTCOMES,
    Outcome,
    Rules,
    Walk,
    check_state,
    fault,
    place,
)
from poise.domains.labels import Labels, brief, is_hashable, quoted
from poise.domains.problem.draws import Draws, Unknowable
from poise.envs.tabular import Outcomes
from poise.errors import PoiseError, failure

CHECKS = 20_000  # real calls
Step = Callable[[Any, Any, Any], Any]  # of the user's own states and actions


class Functions(NamedTuple):
    """What a user wrote. It has either `step` or `outcomes`."""

    step: Step | None
    outcomes: Callable[[Any, Any], Any] | None
    start: Any
    actions: Any

    @property
    def legal(self) -> Callable[[Hashable], list[Hashable]]:
        return Rules(self.offered, self.outcomes or self.offered).legal  # type: ignore[arg-type]

    def offered(self, state: Hashable) -> Any:
        return self.actions(state) if callable(self.actions) else self.actions

    def begin(self, rng: object) -> Hashable:
        try:
            state = self.start(rng) if callable(self.start) else self.start
        except Exception as error:
            raise failure("start", error) from None
        if not is_hashable(state):
            raise PoiseError(f"the start {state!r:.100} is not hashable: use a tuple")
        return state  # type: ignore[no-any-return]

    def sample(self, state: Hashable, action: Hashable, rng: np.random.Generator) -> Any:
        """One real step."""
        if self.step:
            return self.step(state, action, rng)
        outcomes, left = list(self.outcomes(state, action)), rng.random()  # type: ignore[misc]
        return next((o for o in outcomes if (left := left - o[0]) < 0), outcomes[-1])[1:]

    def checked(self, state: Hashable, action: Hashable, rng: np.random.Generator) -> Any:
        try:
            answer = self.sample(state, action, rng)
        except Exception as error:
            raise failure(f"step, for {place(state, action)},", error) from None
        with suppress(TypeError, ValueError, KeyError):
            target, reward, ended = answer
            if is_hashable(target) and reward < np.inf:
                return target, float(reward), FLAGS[ended]
        raise fault("step", state, action, answer)


def find_model(functions: Functions) -> tuple[Outcomes, Labels]:
    """It raises `Unknowable` or `TooLargeError` where the functions can only be sampled."""
    branches, generators = Branches(functions), _generators(functions)
    starts = list(Draws().each(functions.begin))
    rules = Rules(functions.offered, functions.outcomes or branches.outcomes, branches.name)
    order = () if callable(functions.actions) else rules.legal(starts[0][1])
    branches.walk = walk = Walk(rules, lambda walk: _scout(walk, branches.leads))
    outcomes, labels = walk.table(starts, order)
    if generators != _generators(functions):
        raise Unknowable("it draws from another generator than the rng that it is given")
    _check(functions, outcomes, labels)
    return outcomes, labels


class Branches:
    """A `step` function's outcomes."""

    walk: Walk

    def __init__(self, functions: Functions) -> None:
        self.functions, self.draws, self.calls, self.pairs = functions, Draws(), 0, 0
        self.scouting = Draws()
        self.name = "step" if functions.step else "outcomes"

    def outcomes(self, state: Hashable, action: Hashable) -> list[Outcome]:
        chances: dict[tuple[Hashable, float, bool], float] = {}
        answer = None
        try:
            for chance, answer in self.draws.each(self.functions.step, state, action):  # type: ignore[arg-type]
                target, reward, ended = answer
                key, self.calls = (target, reward, ended), self.calls + 1
                chances[key] = chances.get(key, 0.0) + chance
        except Unknowable as reason:
            raise Unknowable(f"{reason}, for {place(state, action)}") from None
        except (TypeError, AttributeError, ValueError) as error:
            self._explain(state, action, answer, error)
        self.pairs += 1
        waiting = len(self.walk.queue) * len(self.walk.actions.values) / 4  # at the very least
        if self.calls > 10**5 and self.calls * max(1, waiting / self.pairs) > MAX_OUTCOMES:
            raise Unknowable(f"following every branch would take over {MAX_OUTCOMES:,} calls")
        return [(chance, *key) for key, chance in chances.items()]

    def _explain(self, state: Hashable, action: Hashable, answer: object, error: Exception) -> None:
        """Is the fault in the answer, or in the user's code, or is it the stand-in's?"""
        if error.__traceback__ and error.__traceback__.tb_next is None:
            raise fault("step", state, action, answer)
        if isinstance(error, ValueError) or getattr(error, "obj", None) is self.draws:
            raise error
        rng = np.random.default_rng(0)
        for _ in range(1000):
            self.functions.checked(state, action, rng)
        raise Unknowable(f"Poise cannot follow its draws for {place(state, action)} ({error})")

    def leads(self, state: Hashable, action: Hashable) -> Iterator[Sequence[Any]]:
        """Outcomes one by one, beginning with the branch that was last taken."""
        if (step := self.functions.step) is None:
            return (outcome[1:] for outcome in self.walk.rules.listed(state, action))
        draws = self.scouting
        ways = chain(draws.once(step, state, action), draws.each(step, state, action))
        return (answer for _, answer in ways)


def _scout(walk: Walk, leads: Callable[[Hashable, Hashable], Iterator[Sequence[Any]]]) -> None:
    """Repeat whatever move last led to a new state. If there is no end to them, that shows it for
    about one call a state, where the walk would try every move."""
    state, known, seen = walk.states.values[walk.queue[-1]], walk.states.numbers, set[Hashable]()
    action = None
    while True:
        try:
            legal = walk.rules.legal(state)
            state, action = next(
                (target, move)
                for move in ([action, *legal] if action in legal else legal)
                for target, reward, ended in leads(state, move)
                if not (ended or target in seen or target in known or reward == -np.inf)
            )
        except Exception:  # a dead end; or a fault, which the walk will come to and explain
            return
        seen.add(state)
        if len(seen) % 100 == 0:
            check_state(state, len(known) + len(seen))


def _generators(functions: Functions) -> list[str]:
    """The states of the generators that the functions are known to be able to reach."""
    found: list[object] = [random.getstate(), np.random.get_state()]
    for function in functions:
        with suppress(TypeError, ValueError, AttributeError):  # it is no plain function
            names = inspect.getclosurevars(function)  # type: ignore[arg-type]
            for value in (*function.__globals__.values(), *names.nonlocals.values()):  # type: ignore[union-attr]
                if isinstance(value, np.random.Generator):
                    found.append(value.bit_generator.state)
                elif type(value) is random.Random:
                    found.append(value.getstate())
    return list(map(repr, found))


def _check(functions: Functions, table: Outcomes, labels: Labels) -> None:
    """Real calls must give nothing that the table lacks."""
    rng, (states, actions) = np.random.default_rng(0), labels
    for _ in range(100):
        number = states.numbers.get(start := functions.begin(rng))
        if number is None or not table.starts[number]:
            raise Unknowable(f"a real call of start gave {quoted(start)}, which no branch does")
    acting = np.zeros(len(states), bool)
    acting[table.targets[table.endings == 0]] = acting[table.starts > 0] = True
    slots = np.flatnonzero(
        acting.repeat(len(actions)) & (table.rewards[table.first[:-1]] > -np.inf)
    )
    count = CHECKS if functions.step else 200
    for slot in np.resize(rng.permutation(slots), min(count, 1000 * len(slots))).tolist():
        state, action = states.values[slot // len(actions)], actions.values[slot % len(actions)]
        target, reward, ended = answer = functions.checked(state, action, rng)
        row, number = slice(table.first[slot], table.first[slot + 1]), states.numbers.get(target)
        listed = (array[row].tolist() for array in (table.targets, table.rewards, table.endings))
        if not any(
            there == number and isclose(paid, reward, rel_tol=1e-6) and ending == ended
            for there, paid, ending in zip(*listed, strict=True)
        ):
            raise Unknowable(
                f"a real call for {place(state, action)} gave {brief(answer)}, which no "
                "branch does: it has another source of randomness, or a memory of its own"
            )
