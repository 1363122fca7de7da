"""Any Gymnasium environment, stepped in Python."""

from collections.abc import Hashable
from dataclasses import asdict
from functools import cached_property
from math import isfinite
from typing import Self

from poise.agents.agent import Traits
from poise.compile import Memory, Vector
from poise.domains.gym.sharing import MASK, Shared, mask_in, reset, step
from poise.domains.gym.spaces import flat
from poise.domains.remote import RESET, Line
from poise.domains.task import Facts, Task
from poise.envs.env import Env
from poise.errors import PoiseError
from poise.language import series, tr
from poise.recipes.continuous import ranges_of, surveyed_tiles
from poise.recipes.survey import Survey, surveyed_recipe
from poise.settings import Given, Json, Settings, setting

WORTH_PROCESSES = 100_000  # steps


class ActionLevels(Settings):
    action_levels: int | None = setting(
        None, "evenly spaced values on each axis of a Box of actions", ge=2, le=4096
    )


class Stepped(Task):
    Aids = ActionLevels
    aids: ActionLevels

    def __init__(self, shared: Shared, limit: int, name: str, made: bool = False) -> None:
        """`made` says that the environment is just what Gymnasium makes from the name."""
        super().__init__()
        self.shared, self.spaces, self.limit = shared, shared.spaces, limit
        self.name, self.made, self.missing = name, made, shared.env is None
        self.own_part = "" if made and not self.missing else "environment"
        if shared.make:  # a user who gives a function has asked for that
            self.apart_from = WORTH_PROCESSES * made
        self.surveys: list[Survey] = []  # at most one, which all copies of the task share

    @property
    def survey(self) -> Survey:
        if not self.surveys:
            self.surveys.append(Survey() if self.missing else self.shared.survey(self.limit))
        return self.surveys[0]

    def source(self) -> Json:
        facts = {"spaces": asdict(self.spaces), "limit": self.limit, "made": self.made}
        found = {"survey": asdict(self.survey), "options": dict(self.options)}
        return {"kind": "environment", "name": self.name, **facts, **found}

    def with_code_of(self, other: Task) -> Self | None:
        theirs = vars(other).get("shared")
        if not (self.missing and theirs and self.spaces.fits(theirs.spaces)):
            return None
        shared = Shared(theirs.env, self.spaces, theirs.make)
        return self._with(
            shared=shared,
            missing=False,
            apart_from=other.apart_from,
            path=other.path,
            made_with=other.made_with,
            script=other.script,
        )

    def declare(self) -> Facts:
        axes = tuple(f"observation[{axis}]" for axis in range(len(self.spaces.low)))
        size = (self.spaces.states, ()) if self.spaces.discrete else (0, axes)
        return Facts(self.limit, *size, serial=True, masked=self.survey.masked)

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        spaces, levels = self.spaces, {"action_levels": self.spaces.usual_levels}
        if "action_levels" in given and not spaces.usual_levels:
            raise PoiseError(f"action_levels does not apply: {self.name} has no Box of actions")
        if states := self.facts.states:
            return levels | surveyed_recipe(preset, traits, self.survey, states * len(self.actions))
        return levels | surveyed_tiles(preset, traits, self.survey, spaces.whole, self._ranges)

    @cached_property
    def _ranges(self) -> list[tuple[float, float]]:
        return ranges_of(self.spaces.low, self.spaces.high, self.spaces.whole, self.survey)

    @property
    def about(self) -> str:
        if self.facts.states or not self.survey.low:
            return ""
        spans = zip(self.facts.axes, self.spaces.low, self.spaces.high, self._ranges, strict=True)
        found = [
            tr("{name} from {low:g} to {high:g}", name=name, low=span[0], high=span[1])
            for name, low, high, span in spans
            if low is None or high is None or span[1] - span[0] < (high - low) / 2
        ]
        return tr("a short random run suggests {ranges}", ranges=series(found)) * bool(found)

    def own_success(self, state: Vector, ended: bool) -> bool | None:
        from poise.domains.gym.success import succeeded

        env, _, info = self.shared.latest
        return succeeded(env, info)

    def observation(self, state: Vector) -> object:
        return self.shared.latest[1]

    def take_up(self, memory: Memory) -> None:
        self.shared.playing = None  # the user may have played in it since
        for row in range(memory.seeds):
            if not self.shared.can_go_on(memory, row):
                memory.arrays["age"][row] = 0

    @property
    def actions(self) -> tuple[Hashable, ...]:
        return self.spaces.listed(self.aids.action_levels)

    def action(self, number: int) -> object:
        return self.spaces.taken(self.actions[number])

    def entry_name(self, entry: int) -> str:
        several = self.spaces.discrete and len(self.spaces.low) > 1
        return str(self.spaces.parts(entry) if several else entry)

    def interface(self) -> list[str]:
        spaces = self.spaces
        if not (spaces.discrete and (len(spaces.low) > 1 or spaces.low[0])):
            return super().interface()
        spans = (f"  from {a} to {b}" for a, b in zip(spaces.low, spaces.high, strict=True))
        about = (
            "state[0]: the observation's place, from 0, with the last of its parts varying fastest:"
        )
        return [about, *spans, "Returns the action's number."]

    def state(self, observation: object) -> Vector:
        if self.facts.states:
            return (self.spaces.number(observation),)
        return super().state(flat(observation))

    def env(self, memory: Memory) -> Env:
        spaces, shared, actions, masked = self.spaces, self.shared, self.actions, self.facts.masked
        line, owner, env, taken = Line.to(self, memory), object(), None, spaces.taken
        observation, news = line.observation, line.news

        def call(row: int, action: int) -> None:
            nonlocal env
            if shared.playing != (owner, row):
                shared.playing, env = (owner, row), shared.of(memory, row)
                if action != RESET and shared.manner != "copied":
                    reset(env, line.seed(row))
                    for earlier in line.history(row):
                        step(env, taken(actions[earlier]))
            if action == RESET:
                (seen, info), over = reset(env, line.seed(row)), False
            else:
                seen, reward, ended, cut, info = step(env, taken(actions[action]))
                news[0], news[1], news[2], over = reward, ended, cut, ended
                if not isfinite(news[0]):
                    raise PoiseError(f"{self.name} paid a reward of {reward}")
            shared.latest = env, seen, info
            if masked:
                over = over or (action != RESET and cut and not any(info.get(MASK, [1])))
                line.set_mask(row, 0 if over else mask_in(info, len(actions)))
            if spaces.discrete:
                observation[0] = spaces.number(seen)
            else:
                values = flat(seen)
                if len(values) != len(observation) or not isfinite(sum(values)):
                    raise PoiseError(
                        f"{self.name} gave the observation {values}, outside its space"
                    )
                observation[:] = values

        return line.remote(self, call)
