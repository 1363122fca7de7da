"""A way to fill a table, as the registry holds it: a learner in the loop, or a planner."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from poise.agents.agent import Learner, Traits
from poise.engine.budget import LearnerBudget, PatientBudget
from poise.engine.checkpoints import checkpointed
from poise.engine.process import Job, Process
from poise.engine.training import Training
from poise.settings import Given, Settings


class Method(NamedTuple):
    name: str
    title: str
    about: str
    settings: type[Settings]
    start: Callable[[Any, Job], Process]  # from its own kind of settings
    traits: Traits
    budget: type[Settings]
    target: str = ""
    keeps: tuple[str, ...] = ()
    ignores: tuple[str, ...] = ()  # the task's aids that mean nothing to it
    pseudocode: Callable[[Given], list[str]] | None = None  # for the settings in force

    @classmethod
    def of(cls, learner: Learner) -> "Method":
        name, title, about, settings, _, traits, target, keeps = learner
        budget, start = PatientBudget if traits.settles else LearnerBudget, partial(_train, learner)
        return cls(name, title, about, settings, start, traits, budget, target, keeps)


def _train(learner: Learner, settings: Settings, job: Job) -> Training:
    agent = learner.memory(settings, job.spec)
    return Training(
        job, checkpointed(agent, job.spec.memory, job.limits), learner.traits.needs_cells
    )
