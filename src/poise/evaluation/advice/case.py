"""The evidence about one seed, and the form of advice."""

from typing import NamedTuple, Self

from poise.compile import Floats
from poise.domains.finite.solution import Solution
from poise.domains.task import Task
from poise.engine.curves import Curve
from poise.evaluation.scores import Score
from poise.evaluation.trials import Verdict
from poise.settings import Given


class Advice(str):
    """The words. `settings` are the change that they ask for, where None unsets one."""

    settings: Given

    def __new__(cls, words: str, settings: Given | None = None) -> Self:
        advice = super().__new__(cls, words)
        advice.settings = settings or {}
        return advice


class Case(NamedTuple):
    task: Task
    settings: Given
    recipe: Given  # the settings that the default preset would have
    seed: int
    finished: bool
    q: Floats
    curve: Curve
    score: Score
    verdict: Verdict | None
    optimum: Solution | None
