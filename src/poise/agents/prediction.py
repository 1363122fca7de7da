"""Learners of a given policy's values. To them it is a part of the task, which has one action."""

from functools import partial
from typing import Any

from poise.agents import monte_carlo
from poise.agents.agent import (
    Agent,
    AgentSettings,
    AgentSpec,
    AgentWrapper,
    Change,
    Learner,
    Traits,
    Transition,
    moves,
)
from poise.agents.monte_carlo import MonteCarlo, MonteCarloSettings, VisitSettings
from poise.agents.q_learning import QLearning
from poise.agents.sarsa import Sarsa
from poise.agents.settings import StepSettings, initial_setting
from poise.agents.temporal_difference import TargetSettings, agent_with
from poise.agents.values import Values
from poise.compile import Context, Floats, members
from poise.envs.following import RATIO
from poise.features.features import Location
from poise.settings import Settings


class PredictionSettings(AgentSettings):
    initial_value: float = initial_setting()


class TDSettings(TargetSettings, StepSettings, PredictionSettings):
    pass


class WeightedSettings(VisitSettings, PredictionSettings):
    pass


class OrdinarySettings(StepSettings, WeightedSettings):
    pass


class OffPolicy(AgentWrapper):
    ratio: Floats  # of the latest step, as the env left it

    def update(self, step: Transition, now: Context) -> Change:
        state, values, action, reward, there, continues, done, ahead, worth, _ = step
        ratio = self.ratio[0]
        step = Transition(
            state, values, action, reward, there, continues, done, ahead, worth, ratio
        )
        change: Change = self.agent.update(step, now)
        return change


class Weighted(MonteCarlo):
    """Weighted importance sampling: a value is the mean of its returns, by their ratios."""

    weights: Values

    def learn(self, state: Location, action: int, total: float, ratio: float, now: Context) -> bool:
        if ratio == 0:
            return False
        q = self.behaviour.q
        value = q.of(state, action)
        self.weights.add(state, action, ratio)
        q.add(state, action, ratio / self.weights.of(state, action) * (total - value))
        return moves(total - value, value)


def _td(settings: TDSettings, spec: AgentSpec) -> Agent:
    """With one action all rules agree, and Q-learning's is the quickest."""
    return agent_with(Sarsa() if settings.traces == "true-online" else QLearning(), settings, spec)


def _ordinary(settings: Settings, spec: AgentSpec) -> MonteCarlo:
    return MonteCarlo.memory(MonteCarloSettings.pick(settings.in_force()), spec)


def _weighted(settings: Settings, spec: AgentSpec) -> Agent:
    spec.require_cells("weighted importance sampling")
    return Weighted(**members(_ordinary(settings, spec)), weights=spec.table("ratio_sums"))


def _with_ratios(memory: Any, settings: Settings, spec: AgentSpec) -> Agent:
    agent: Agent = memory(settings, spec)
    return OffPolicy(agent, spec.memory.arrays[RATIO][:1]) if spec.off_policy else agent


def _predictor(name: str, settings: type[Settings], memory: Any, **traits: Any) -> Learner:
    kind = Traits(settles=False, **traits)
    return Learner(name, name, "", settings, partial(_with_ratios, memory), kind)


TD = _predictor("td", TDSettings, _td)
ORDINARY = _predictor(monte_carlo.NAME, OrdinarySettings, _ordinary, bootstraps=False)
WEIGHTED = _predictor(
    monte_carlo.NAME, WeightedSettings, _weighted, bootstraps=False, step_size=False
)
