"""How long a run is."""

from pydantic import model_validator

from poise.compiled.memory import MAX_COUNT
from poise.engine.loop import Limits
from poise.settings import Settings, setting
from poise.tasks.task import MAX_EPISODE

MAX_BUDGET = 10**13


class Budget(Settings):
    steps: int | None = setting(None, "each seed's budget in steps", ge=1, le=MAX_BUDGET)
    episodes: int | None = setting(None, "or in episodes", ge=1, le=MAX_BUDGET)
    patience: int | None = setting(
        None, "stop early after so many steps change no value", "steps", ge=1, le=MAX_BUDGET
    )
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

    def limits(self, max_steps: int) -> Limits:
        counts = self.steps, self.episodes, self.patience
        return Limits(self.episode_steps or max_steps, *(count or MAX_COUNT for count in counts))
