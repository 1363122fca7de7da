"""A user's own agent. Compiled code trusts what an agent gives it, so that is checked here."""

from dis import get_instructions
from functools import partial
from inspect import signature
from math import inf
from typing import NamedTuple

import numpy as np
from pydantic import create_model

from poise.agents.agent import (
    Agent,
    AgentSettings,
    AgentSpec,
    AgentWrapper,
    Change,
    Learner,
    Traits,
    Transition,
    changed,
)
from poise.agents.value_agent import ValueAgent
from poise.compile import Context, Floats, Vector, inline, pick
from poise.compile.parts import members
from poise.errors import PoiseError, trying
from poise.features.features import Location
from poise.settings import Json, Settings, setting

PREFIX = "agent:"  # begins the name that a run keeps of one


class Own(AgentWrapper):
    """It need not say what an update did, so its run never stops early."""

    def update(self, step: Transition, now: Context) -> Change:
        self.agent.update(step, now)
        return changed(True)


class OwnChoices(Own):
    """It is asked only for actions that are taken, because it may keep count of them."""

    real: Floats  # 0 in a lane that has no seed

    def act(self, values: Vector, state: Location, now: Context) -> int:
        if not self.real[0] or (self.foresees() and now.age > 0):
            return 0
        return legal(self.agent.act(values, state, now), values)

    def foresee(self, values: Vector, state: Location, now: Context) -> tuple[int, float]:
        if not self.real[0]:
            return 0, 0.0
        action, worth = self.agent.foresee(values, state, now)
        return legal(action, values), float(worth)


@inline
def legal(action: int, values: Vector) -> int:
    if not 0 <= action < len(values) or action != int(action):
        raise PoiseError("your agent chose an action that is not the number of one")
    if pick(values, int(action)) == -inf:
        raise PoiseError("your agent chose an illegal action: those have a value of -inf")
    return int(action)


def own_learner(kind: type[Agent]) -> Learner:
    name = kind.__name__
    if not (isinstance(kind.Settings, type) and issubclass(kind.Settings, AgentSettings)):
        raise PoiseError(f"{name}.Settings must be a subclass of poise.Agent.Settings")
    for method in ("memory", "policy", "act", "update"):
        if next(base for base in kind.__mro__ if method in vars(base)) is Agent:
            raise PoiseError(f"the agent {name} needs a method {method}")
    for method in ("policy", "act", "update", "foresees", "foresee"):
        _check_method(kind, method)
    declared = (
        field
        for group in kind.Settings.__mro__
        if issubclass(group, Settings) and not group.__module__.startswith("poise.")
        for field in group.__annotations__
        if field in kind.Settings.model_fields
    )
    memory, traits = partial(_memory, kind), kind.traits._replace(settles=False)
    about = "a user's own agent"
    return Learner(PREFIX + name, name, about, kind.Settings, memory, traits, "", tuple(declared))


def _check_method(kind: type[Agent], method: str) -> None:
    """Mistakes that the compiler would let pass, or would report in its own terms."""
    name, function = f"{kind.__name__}.{method}", getattr(kind, method)
    wanted = signature(getattr(Agent, method)).parameters
    try:
        signature(function).bind(*wanted)
    except TypeError:
        raise PoiseError(f"{name} must take ({', '.join(wanted)})") from None
    uses = [(step.opname, step.argval) for step in get_instructions(function)]
    for field in (field for use, field in uses if use == "STORE_ATTR"):
        raise PoiseError(f"{name} sets {field}, and a field never changes: keep it in an array")
    if "random" in function.__code__.co_names and not hasattr(kind, "random"):
        raise PoiseError(f"{name} must draw from `now`, as in now.uniform(0), or no seed repeats")


def _memory(kind: type[Agent], settings: Settings, spec: AgentSpec) -> Agent:
    name = kind.__name__
    with trying(f"{name}.memory"):
        agent = kind.memory(settings, spec._replace(checked=True))
    if not isinstance(agent, kind):
        raise PoiseError(f"{name}.memory must return a new {name}, as in cls(...)")
    if getattr(spec.memory.arrays.get("q"), "shape", ())[1:] != (spec.entries, spec.actions):
        raise PoiseError(f"{name}.memory must make the run's table, as in spec.table('q')")
    for field, value in members(agent).items():
        if (
            isinstance(value, np.ndarray)
            and value.flags.writeable
            and spec.memory.spread(value) is value
        ):
            raise PoiseError(
                f"all seeds would share {name}.{field}: make it with spec.memory.floats or "
                ".integers; or, if it never changes, call its setflags(write=False)"
            )
    if "next_action" in kind.update.__code__.co_names and not agent.foresees():
        raise PoiseError(
            f"{name} reads next_action, so it needs a method foresees that returns True"
        )
    with trying(f"{name}.policy"):
        size = len(agent.policy(((0,) * spec.corners, (1 / spec.corners,) * spec.corners)))
    if size != spec.actions:
        raise PoiseError(f"{name}.policy gives {size} values, for {spec.actions} actions")
    if (kind.act, kind.foresee) == (ValueAgent.act, ValueAgent.foresee):
        return Own(agent)
    return OwnChoices(agent, spec.memory.constants(np.ones(spec.memory.seeds)))


class Absent(NamedTuple):
    """What a run file holds of one. It stands in, so that the run opens without the code."""

    name: str
    aids: Json  # from each of its settings to whether that is an aid
    traits: Json

    def learner(self) -> Learner:
        fields: Json = {
            k: (object, setting(None, "", aid=bool(aid))) for k, aid in self.aids.items()
        }
        settings = create_model("Stored", __base__=Settings, **fields)
        return Learner(self.name, self.name, "", settings, _stand_in, Traits(**self.traits))


def _stand_in(settings: Settings, spec: AgentSpec) -> Agent:
    spec.table("q")
    return Agent()
