"""The learners and planners, by name. The first is the default."""

from importlib import import_module

from poise.agents.temporal_difference import Rule, learner_with
from poise.compile import part
from poise.engine.method import Method
from poise.errors import PoiseError, trying, unknown

LEARNERS = (
    "q_learning",
    "sarsa",
    "expected_sarsa",
    "double_q",
    "tree_backup",
    "monte_carlo",
    "dyna",
    "dyna_plus",
    "prioritized_sweeping",
    "differential_sarsa",
    "differential_q",
    "actor_critic",
    "reinforce",
    "gradient_bandit",
    "ucbvi",
    "posterior_sampling",
)
PLANNERS = ("q_iteration", "learned_model")
METHODS = {
    method.name: method
    for method in (
        *(Method.of(import_module(f"poise.agents.{file}").LEARNER) for file in LEARNERS),
        *(import_module(f"poise.planners.{file}").PLANNER for file in PLANNERS),
    )
}
DEFAULT = next(iter(METHODS))
OWN = "own:"  # begins the name that a run keeps of a user's rule
Algo = str | Rule


def method_of(algo: Algo) -> Method:
    """For a name, or for a user's own rule."""
    if isinstance(algo, str):
        if algo.startswith(OWN):  # a stand-in, which has the same arrays
            return METHODS[DEFAULT]._replace(name=algo)
        if algo not in METHODS:
            raise unknown("learner", algo, METHODS)
        return METHODS[algo]
    if not (isinstance(algo, tuple) and hasattr(algo, "worth") and hasattr(algo, "on_policy")):
        raise PoiseError("a learner is a name, or a NamedTuple with methods worth and on_policy")
    name = type(algo).__name__
    with trying(f"the rule {name}"):
        part(type(algo))
        return Method.of(learner_with(algo, f"{OWN}{algo!r}", name, "a user's own rule", "worth"))
