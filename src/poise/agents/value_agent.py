"""The base of every learner that keeps action values, and explores by them."""

from typing import Any, ClassVar

from poise.agents.agent import Agent, AgentSettings, AgentSpec
from poise.agents.behaviour import Behaviour
from poise.agents.settings import ValueSettings
from poise.compile import Context, Vector
from poise.features.features import Location


class ValueAgent(Agent):
    """An agent that has a Q table, exploration and step sizes. Subclass it, and add `update`."""

    Settings: ClassVar[type[AgentSettings]] = ValueSettings

    behaviour: Behaviour
    discount: float

    @classmethod
    def memory(cls, settings: Any, spec: AgentSpec) -> Agent:
        return cls(settings.behaviour(spec), settings.discount)

    def policy(self, state: Location) -> Vector:
        return self.behaviour.q.at(state)

    def act(self, values: Vector, state: Location, now: Context) -> int:
        return self.behaviour.choose(values, state, now)
