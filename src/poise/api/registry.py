"""The learners and planners, by name. The first is the default."""

import os
from importlib import import_module
from typing import TypeGuard, cast

from poise.agents.agent import Agent, Learner
from poise.agents.own import Absent, own_learner
from poise.agents.temporal_difference import Rule, learner_with
from poise.compile import part
from poise.domains.script import MODULE, names_in, script_of
from poise.domains.task import Task
from poise.engine.method import Method
from poise.errors import PoiseError, trying, unknown
from poise.files.reading import PathLike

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
PLANNERS = ("planners.q_iteration", "planners.learned_model", "control.lspi")


def _declared(file: str) -> Method:
    module = import_module(f"poise.{file}")
    method: Method = module.PLANNER if file in PLANNERS else Method.of(module.LEARNER)
    return method._replace(pseudocode=getattr(module, "pseudocode", None))


METHODS = {
    method.name: method
    for method in map(_declared, [*(f"agents.{file}" for file in LEARNERS), *PLANNERS])
}
DEFAULT = next(iter(METHODS))
OWN = "own:"  # begins the name that a run keeps of a user's rule
Algo = str | type[Agent] | Rule | Learner | Absent


def usual_algo(task: Task) -> str:
    """The default, or where no table suits the task, the first learner that needs none."""
    table = task.rig is None or task.rig.suits_a_table
    return next(name for name, method in METHODS.items() if method.traits.table == table)


def open_algo(algo: Algo | PathLike) -> Algo:
    """What a user gives. Only this runs a file, so a name in a run file never can."""
    if (script := script_of(algo)) is None:
        return str(algo) if isinstance(algo, os.PathLike) else algo
    (path, name), names = script, names_in(*script)
    if name is not None:
        return cast(Algo, names[name])
    found = {k: v for k, v in names.items() if is_agent(v) and v.__module__ == MODULE}
    if len(found) != 1:
        choices = ", ".join(f"{path.name}:{key}" for key in found)
        raise PoiseError(
            f"{path.name} holds several agents, so name one: {choices}"
            if found
            else f"{path.name} has no subclass of poise.Agent"
        )
    return found.popitem()[1]


def is_agent(algo: object) -> TypeGuard[type[Agent]]:
    return isinstance(algo, type) and issubclass(algo, Agent)


def is_absent(algo: Algo) -> bool:
    """Whether it only stands in for a user's code."""
    return isinstance(algo, Absent) or (isinstance(algo, str) and algo.startswith(OWN))


def method_of(algo: Algo) -> Method:
    """For a name, or for a user's own agent or rule."""
    if isinstance(algo, str):
        if algo.startswith(OWN):  # a stand-in, which has the same arrays
            return METHODS[DEFAULT]._replace(name=algo, pseudocode=None)
        if algo not in METHODS:
            raise unknown("learner", algo, METHODS)
        return METHODS[algo]
    if isinstance(algo, Learner | Absent):
        return Method.of(algo.learner() if isinstance(algo, Absent) else algo)
    if is_agent(algo):
        return Method.of(own_learner(algo))
    if not (isinstance(algo, tuple) and hasattr(algo, "worth") and hasattr(algo, "on_policy")) or (
        isinstance(algo, Agent)
    ):
        raise PoiseError(
            "a learner is a name, a subclass of poise.Agent (the class itself), or a NamedTuple "
            "with methods worth and on_policy"
        )
    name = type(algo).__name__
    with trying(f"the rule {name}"):
        part(type(algo))
        return Method.of(learner_with(algo, f"{OWN}{algo!r}", name, "a user's own rule", "worth"))
