"""The learners, by name."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from poise.engine.budget import Budget, PatientBudget, Sweeps
from poise.engine.training import Training
from poise.learners.actor_critic import ActorCriticSettings, actor_critic
from poise.learners.rules import QLearning, Rule, Sarsa
from poise.learners.settings import Blueprint
from poise.learners.temporal_difference import TemporalDifferenceSettings, temporal_difference
from poise.planning.learned_model import LearnedModel, LearnedModelSettings, experimenter
from poise.planning.q_iteration import PlanningSettings, QIteration, blank_table
from poise.settings import Settings


class Algorithm(NamedTuple):
    about: str
    settings: type[Settings]
    agent: Callable[[Any, Blueprint], Any]
    budget: type[Settings] = PatientBudget
    training: type[Training] = Training
    ignores: tuple[str, ...] = ()  # the task's aids that mean nothing to it


def with_rule(rule: Rule, about: str) -> Algorithm:
    return Algorithm(about, TemporalDifferenceSettings, partial(temporal_difference, rule))


ALGORITHMS = {
    "q-learning": with_rule(QLearning(), "learns the greedy policy's values, off-policy"),
    "sarsa": with_rule(Sarsa(), "learns the exploring policy's values, on-policy"),
    "actor-critic": Algorithm(
        "Barto, Sutton and Anderson's", ActorCriticSettings, actor_critic, Budget
    ),
    "q-iteration": Algorithm(
        "plans the table on the given model",
        PlanningSettings,
        blank_table,
        Sweeps,
        QIteration,
        ("training_starts", "random_starts"),
    ),
    "learned-model": Algorithm(
        "fits a model to its own falls, and plans on that",
        LearnedModelSettings,
        experimenter,
        Budget,
        LearnedModel,
    ),
}
