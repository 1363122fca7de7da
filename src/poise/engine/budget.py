"""How long a run is."""

from typing import NamedTuple

from pydantic import model_validator

from poise.compile.memory import MAX_COUNT
from poise.settings import MAX_EPISODE, Settings, setting

MAX_BUDGET = 10**13
MAX_CHECKPOINTS = 100_000
BUDGETS = ("steps", "episodes")  # a run has one of these


class Budget(Settings):
    steps: int | None = setting(None, "each seed's budget in steps", ge=1, le=MAX_BUDGET)
    episodes: int | None = setting(None, "or in episodes", ge=1, le=MAX_BUDGET)
    episode_steps: int | None = setting(
        None,
        "cut training episodes here, not at max_steps",
        "steps",
        aid=True,
        ge=1,
        le=MAX_EPISODE,
    )

    @model_validator(mode="after")
    def _one_unit(self) -> "Budget":
        if (self.steps is None) == (self.episodes is None):
            raise ValueError("give either steps or episodes, not both")
        return self


class LearnerBudget(Budget):
    checkpoints: int | None = setting(
        None, "keep the table at so many even shares of the budget", ge=1, le=MAX_CHECKPOINTS
    )


class PatientBudget(LearnerBudget):
    patience: int | None = setting(
        None, "stop early after so many steps change no value", "steps", ge=1, le=MAX_BUDGET
    )


class Sweeps(Settings):
    episodes: int = setting(1000, "sweeps over the whole table", ge=1, le=MAX_BUDGET)


class Limits(NamedTuple):
    episode_steps: int
    steps: int  # one of these two is out of reach
    episodes: int
    patience: int
    checkpoints: int


def limits(budget: Settings, max_steps: int) -> Limits:
    given = budget.in_force()
    counts = {name: given.get(name, MAX_COUNT) for name in ("steps", "episodes", "patience")}
    return Limits(
        given.get("episode_steps", max_steps), **counts, checkpoints=given.get("checkpoints", 0)
    )
