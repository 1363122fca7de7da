"""The recipes for a task that can only be played, and the short random run that they go by."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from poise.agents.agent import Traits
from poise.settings import Json

NO_LIMIT = 1000  # steps of an episode, where a task sets none
STEPS = 300_000
DISCOUNT = 0.99


@dataclass(frozen=True)
class Survey:
    """What random actions have shown."""

    best: float = 0.0  # of the rewards, and of the discounted returns
    size: float = 0.0  # of the largest reward, whatever its sign
    states: int = 0  # that were met, if they are counted
    masked: bool = False
    low: list[float] = field(default_factory=list)  # on each axis of the observations
    high: list[float] = field(default_factory=list)

    @classmethod
    def of(cls, episodes: Sequence[Sequence[float]], **others: Any) -> Self:
        """From each episode's rewards."""
        best = size = 0.0
        for rewards in episodes:
            total = 0.0
            for reward in reversed(rewards):
                total = reward + DISCOUNT * total
                best, size = max(best, reward, total), max(size, abs(reward))
        return cls(best, size, **others)

    @property
    def hope(self) -> float:
        """A value above all that was seen. If nothing ever paid, any that is above 0 will do."""
        return float(f"{2 * self.best:.2g}") if self.size else 1e-9


def surveyed_recipe(preset: str, traits: Traits, survey: Survey, slots: int) -> Json:
    """For numbered states. An optimistic table makes an agent try everything."""
    steps = {"steps": min(max(STEPS, 100 * slots), 10**7)}
    if preset == "textbook":
        return steps
    if not traits.action_values:
        return steps | {"discount": DISCOUNT, "actor_rate": 1.0}
    settings = steps | {
        "discount": DISCOUNT,
        "initial_value": survey.hope,
        "epsilon": 0.2,
        "epsilon_schedule": "linear",
        "epsilon_end": 0.0 if traits.on_policy else 0.1,
        "step_size": 0.5,
        "step_size_schedule": "quadratic",
    }
    if traits.bootstraps:
        return settings
    # Nearly the mean of its returns, but the early ones, which are a worse policy's, count less.
    means = {"step_size": 1.0, "step_size_schedule": "per-visit", "step_size_power": 0.9}
    return settings | means | {"discount": 0.98, "epsilon": 0.3, "random_first_action": True}
