"""The learners, by name."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from poise.agents.actor_critic import ActorCriticSettings, actor_critic
from poise.agents.double_q import double_q
from poise.agents.dyna import DynaSettings, dyna
from poise.agents.monte_carlo import monte_carlo
from poise.agents.prioritized_sweeping import SweepingSettings, prioritized_sweeping
from poise.agents.rules import ExpectedSarsa, QLearning, Rule, Sarsa
from poise.agents.settings import AgentSpec, ValueSettings
from poise.agents.temporal_difference import TemporalDifferenceSettings, temporal_difference
from poise.compile import part
from poise.engine.budget import Budget, PatientBudget, Sweeps
from poise.engine.training import Training
from poise.errors import PoiseError, trying, unknown
from poise.planners.learned_model import LearnedModel, LearnedModelSettings, experimenter
from poise.planners.q_iteration import PlanningSettings, QIteration, blank_table
from poise.settings import Settings


class Algorithm(NamedTuple):
    about: str
    settings: type[Settings]
    agent: Callable[[Any, AgentSpec], Any]
    budget: type[Settings] = PatientBudget
    training: type[Training] = Training
    ignores: tuple[str, ...] = ()  # the task's aids that mean nothing to it
    rule: Rule | None = None  # a user's own
    like: str = ""  # and the learner whose recipes that takes


def with_rule(rule: Rule, about: str) -> Algorithm:
    return Algorithm(about, TemporalDifferenceSettings, partial(temporal_difference, rule))


ALGORITHMS = {
    "q-learning": with_rule(QLearning(), "learns the greedy policy's values, off-policy"),
    "sarsa": with_rule(Sarsa(), "learns the exploring policy's values, on-policy"),
    "expected-sarsa": with_rule(ExpectedSarsa(), "SARSA, averaged over the next action"),
    "double-q": Algorithm(
        "Q-learning without its maximisation bias", TemporalDifferenceSettings, double_q
    ),
    "monte-carlo": Algorithm("learns from whole episodes' returns", ValueSettings, monte_carlo),
    "dyna-q": Algorithm("Q-learning that also replays a learned model", DynaSettings, dyna),
    "prioritized-sweeping": Algorithm(
        "plans backwards on a learned model", SweepingSettings, prioritized_sweeping
    ),
    "actor-critic": Algorithm(
        "Barto, Sutton and Anderson's", ActorCriticSettings, actor_critic, Budget
    ),
    "q-iteration": Algorithm(
        "plans the table on the given model",
        PlanningSettings,
        blank_table,
        Sweeps,
        QIteration,
        ("training_starts",),
    ),
    "learned-model": Algorithm(
        "fits a model to its own falls, and plans on that",
        LearnedModelSettings,
        experimenter,
        Budget,
        LearnedModel,
    ),
}

OWN = "own:"


def algorithm_of(algo: Any) -> tuple[str, Algorithm]:
    """The name and the learner, for a name or for a user's own rule."""
    if isinstance(algo, str):
        if algo not in ALGORITHMS:
            raise unknown("learner", algo, ALGORITHMS)
        return algo, ALGORITHMS[algo]
    if not (isinstance(algo, tuple) and hasattr(algo, "worth") and hasattr(algo, "on_policy")):
        raise PoiseError("a learner is a name, or a NamedTuple with methods worth and on_policy")
    with trying(f"the rule {type(algo).__name__}"):
        like = "sarsa" if algo.on_policy() else "q-learning"
    part(type(algo))
    return f"{OWN}{algo!r}", with_rule(algo, "a user's own rule")._replace(rule=algo, like=like)


def algorithm_named(name: str) -> Algorithm:
    """By the name that a run keeps. A stand-in takes the place of a user's own rule."""
    own = name.startswith(OWN)
    return algorithm_of("q-learning" if own else name)[1]._replace(like="q-learning" * own)
