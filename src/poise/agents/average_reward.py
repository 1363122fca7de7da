"""Differential learning: each reward counts by how far it lies from the mean reward.

That mean learns from the table's own changes (Wan, Naik and Sutton, 2021).
"""

from functools import partial

from poise.agents.agent import Agent, AgentSpec, Learner, Traits
from poise.agents.centering import Uncentered
from poise.agents.n_step import n_steps_setting, waiting
from poise.agents.settings import ValueSettings
from poise.agents.temporal_difference import Rule, one_step
from poise.agents.values import Values
from poise.compile import Floats, replaced
from poise.settings import setting

AVERAGE = "average_reward"


class DifferentialSettings(ValueSettings):
    discount: float = setting(1.0, "always 1", ge=1, le=1)
    n_steps: int = n_steps_setting()
    average_rate: float = setting(
        0.1, "the mean reward's step size, as a share of the table's", gt=0, le=10
    )


class AverageReward(Uncentered):
    mean: Floats
    rate: float

    def offset(self) -> float:
        return float(self.mean[0])

    def take(self, table: Values, change: float, onward: float) -> None:
        self.mean[0] += self.rate * change


def _memory(rule: Rule, settings: DifferentialSettings, spec: AgentSpec) -> Agent:
    mean = AverageReward(spec.memory.floats(AVERAGE), settings.average_rate)
    return waiting(replaced(one_step(rule, settings, spec), centering=mean), settings, spec)


def differential(rule: Rule, name: str, title: str, about: str) -> Learner:
    memory, traits = partial(_memory, rule), Traits(rule.on_policy(), average=True)
    return Learner(name, title, about, DifferentialSettings, memory, traits, keeps=("discount",))
