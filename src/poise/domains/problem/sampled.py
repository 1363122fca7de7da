"""A user's problem that has no exact model. Its states get their rows as they are met."""

import logging
from collections.abc import Hashable, Iterator
from dataclasses import asdict
from functools import cache
from math import isfinite
from typing import Self

import numpy as np

from poise.agents.agent import Traits
from poise.compile import Floats, Memory, Vector
from poise.domains.finite.walk import MAX_STATES, check_state, fault, place
from poise.domains.labels import Labels, Numbering, brief, is_hashable
from poise.domains.problem.finding import Functions
from poise.domains.remote import RESET, Line
from poise.domains.task import Facts, Task
from poise.envs.env import Env
from poise.errors import PoiseError, failure
from poise.language import tr
from poise.recipes.survey import NO_LIMIT, Survey, surveyed_recipe
from poise.settings import Given, Json, TaskSettings, setting

SURVEY_STEPS = 50_000
ROOM = 20  # times the states that the survey met
STREAM = {"inc": 0xDA3E39CB94B95BDB}
SCATTER = 0x9E3779B97F4A7C15F39CC0605CEDC835


class SampledSettings(TaskSettings):
    max_states: int | None = setting(
        None, "the table's rows; unless set, from a short random run", ge=1, le=MAX_STATES
    )


class Sampled(Task):
    Own, own_part = SampledSettings, "problem"
    settings: SampledSettings
    labels: Labels

    def __init__(
        self, functions: Functions | None, name: str, why: str, labels: Labels, survey: Survey
    ) -> None:
        super().__init__()
        self.name, self.why, self.labels, self.survey = name, why, labels, survey
        self._functions, self.missing = functions, functions is None
        self._from_file = False  # and so its states are known only by their spelling
        self._masks: dict[int, Floats] = {}
        self._latest: list[Hashable] = [None]

    @classmethod
    def surveyed(
        cls, functions: Functions, name: str, why: str, endless: bool, settings: Given
    ) -> "Sampled":
        limit = TaskSettings.pick(settings).max_steps
        if endless and limit is None:
            raise PoiseError(f"{name} cannot be tabulated: {why}. Bound them, or set max_steps")
        labels = Labels(Numbering(), Numbering())
        if not callable(functions.actions):
            labels = Labels(Numbering(), Numbering(dict.fromkeys(functions.legal(None))))
        episodes = list(_random_episodes(functions, labels, limit or NO_LIMIT))
        if callable(functions.actions):
            _look_further(functions, labels.actions, limit or NO_LIMIT)
        survey = Survey.of(episodes, states=len(labels.states), masked=callable(functions.actions))
        return cls(functions, name, why, labels, survey)

    @classmethod
    def restored(cls, source: Given) -> "Sampled":
        labels, survey = Labels.restored(source), Survey(**source["survey"])
        return cls(None, str(source["name"]), str(source["why"]), labels, survey)

    def source(self) -> Json:
        facts = {"name": self.name, "why": self.why, "survey": asdict(self.survey)}
        return {"kind": "sampled", **facts, **self.labels.source()}

    def with_code_of(self, other: Task) -> Self | None:
        theirs = other.source()
        if theirs.get("kind") != "sampled" or not self.missing:
            return None
        if not np.array_equal(theirs["actions"], self.labels.actions.encoded()):
            return None
        labels = Labels(Numbering(self.labels.states.values), other.own_labels().actions)
        code = {"_functions": vars(other)["_functions"], "_masks": {}, "_from_file": True}
        return self._with(
            labels=labels, missing=False, path=other.path, script=other.script, **code
        )

    @property
    def functions(self) -> Functions:
        self.require()
        assert self._functions
        return self._functions

    @property
    def about(self) -> str:
        return tr(
            "{count:,} states met by sampling, so no optimum is known",
            count=len(self.labels.states),
        )

    def declare(self) -> Facts:
        room = min(max(20_000, ROOM * self.survey.states), MAX_STATES, 10**7 // len(self.actions))
        states = self.settings.max_states or max(room, self.survey.states)
        return Facts(NO_LIMIT, states, serial=True, branching=8, masked=self.survey.masked)

    def pinned(self) -> Json:
        return super().pinned() | {"max_states": self.facts.states}

    def check(self) -> None:
        super().check()
        if len(self.labels.states) > self.facts.states:
            raise PoiseError(f"max_states is too few: {len(self.labels.states):,} are already met")
        logging.getLogger("poise").warning(
            f"{self.name} is sampled in Python, and no optimum is known, because {self.why}."
        )

    @property
    def actions(self) -> tuple[Hashable, ...]:
        return tuple(self.labels.actions.values)

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        slots = self.survey.states * len(self.actions)
        own = {} if self.discount is None else {"discount": self.discount}
        return surveyed_recipe(preset, traits, self.survey, slots) | own

    def state(self, observation: object) -> Vector:
        if self.missing or not is_hashable(observation):
            return super().state(observation)
        number = self.labels.states.numbers.get(observation)
        return (self._meet(observation) if number is None else number,)

    def observation(self, state: Vector) -> object:
        return self._latest[0]

    def mask(self, observation: object) -> Floats | None:
        if self.missing or not self.facts.masked:
            return None
        return self._mask(int(self.state(observation)[0]), observation)

    def _meet(self, state: Hashable) -> int:
        states = self.labels.states
        if self._from_file and (number := states.find(state)) is not None:
            states.numbers[state] = number
            return number
        if len(states) >= self.facts.states:
            raise PoiseError(
                f"state {brief(state)} is one more than max_states={self.facts.states}: "
                f"raise that, up to {MAX_STATES:,}, or bound the states"
            )
        return states.add(state)

    def _mask(self, number: int, state: Hashable) -> Floats:
        if (mask := self._masks.get(number)) is None:
            columns, mask = self.labels.actions.numbers, np.zeros(len(self.labels.actions))
            legal = self.functions.legal(state)
            mask[[columns[action] for action in legal if action in columns]] = 1
            if not mask.any():
                late = " that a short search met: give outcomes=, or start nearer to it at times"
                raise PoiseError(f"state {brief(state)} has no legal action{late * bool(legal)}")
            if mask.sum() < len(set(legal)):
                _say_once(f"Some actions of {self.name} were met too late, and are never taken.")
            self._masks[number] = mask
        return mask

    def env(self, memory: Memory) -> Env:
        line, functions, latest = Line.to(self, memory), self._functions, self._latest
        step = functions and (functions.step or functions.sample)
        observation, news = line.observation.data, line.news.data  # quicker to write than arrays
        numbers, actions, masked = self.labels.states.numbers, self.actions, self.facts.masked
        last = self.facts.states - 1
        rng, state, playing = np.random.default_rng(0), None, -1

        def begin(row: int) -> Hashable:
            stream = STREAM | {"state": line.seed(row) * SCATTER % 2**128}
            rng.bit_generator.state = fresh | {"state": stream}
            return self.functions.begin(rng)

        def call(row: int, action: int) -> None:
            nonlocal state, playing
            ended = False
            if action == RESET or row != playing:
                state, playing = begin(row), row
                for earlier in line.history(row) if action != RESET else ():
                    state = self.functions.checked(state, actions[earlier], rng)[0]
            if action == RESET:
                number, latest[0] = numbers.get(state), state
            else:
                try:
                    answer = step(state, actions[action], rng)  # type: ignore[misc]
                except Exception as error:
                    raise failure(f"step, for {place(state, actions[action])},", error) from None
                try:
                    target, reward, ended = answer
                    news[0], news[1], number = reward, ended, numbers.get(target)
                    if not isfinite(reward):
                        raise ValueError
                except (TypeError, ValueError):
                    raise fault("step", state, actions[action], answer) from None
                state = latest[0] = target
            if number is None:  # no action is taken after an ending, so any row will do for that
                number = last if ended else self._meet(state)
            observation[0] = number
            if masked:
                line.set_mask(row, 0 if ended else self._mask(number, state))

        fresh = dict(rng.bit_generator.state)
        return line.remote(self, call)


def _random_episodes(functions: Functions, labels: Labels, limit: int) -> Iterator[list[float]]:
    """Their rewards. The states and actions that they meet are added to the labels."""
    rng, (states, actions), steps, late = np.random.default_rng(0), labels, 0, 0
    while steps < SURVEY_STEPS:
        state, rewards, ended = functions.begin(rng), list[float](), False
        while not ended and len(rewards) < limit and steps < SURVEY_STEPS:
            if state not in states.numbers:
                late += steps > SURVEY_STEPS / 2
                if states.add(state) % 100 == 99:
                    check_state(state, len(states))
            if not (legal := functions.legal(state)):
                raise PoiseError(f"state {brief(state)} has no legal action")
            for action in (action for action in legal if action not in actions.numbers):
                actions.add(action)
            before, action = state, legal[int(rng.random() * len(legal))]
            state, reward, ended = answer = functions.checked(state, action, rng)
            if reward == -np.inf:
                raise PoiseError(
                    f"{fault('step', before, action, answer)}: leave it out of actions"
                )
            rewards.append(reward)
            steps += 1
            if late > SURVEY_STEPS / 4:
                raise PoiseError(
                    f"most steps lead to a new state, as {place(before, action)} does to "
                    f"{brief(state)}, so no table can hold them: bound or round the state; a "
                    "class of states needs __eq__ and __hash__"
                )
        yield rewards


def _look_further(functions: Functions, actions: Numbering, limit: int) -> None:
    """For actions that random episodes do not come to: go on from the newest states."""
    rng = np.random.default_rng(0)
    found, seen = [(functions.begin(rng), 1)], set[Hashable]()
    for pick, choice in rng.random((SURVEY_STEPS // 2, 2)).tolist():
        state, age = found[-1 - int(pick**4 * len(found))]
        if not (legal := functions.legal(state)):
            continue
        for action in (action for action in legal if action not in actions.numbers):
            actions.add(action)
        state, _, ended = functions.checked(state, legal[int(choice * len(legal))], rng)
        if not (ended or age >= limit or state in seen):
            seen.add(state)
            found.append((state, age + 1))


@cache
def _say_once(message: str) -> None:
    logging.getLogger("poise").warning(message)
