"""Posterior sampling (Strens, 2000; Osband, Russo and Van Roy, 2013): plan in a plausible task.

Each slot's next state has a Dirichlet prior of total weight 1, which is even over the states and
the ending. Its part of a draw is made by stick breaking, so no row holds every state. A mean reward
has a normal prior about 0. Its deviation, and that of the rewards' noise, is `reward_bound`.
"""

from math import log, sqrt

from poise.agents.agent import AgentSpec, Learner
from poise.agents.episodic import Episodic, EpisodicSettings, episodic
from poise.agents.pseudocode import Lines, induction
from poise.compile import Context, inline
from poise.language import tr
from poise.settings import Given

STICKS = 8  # the last takes the rest, which is 1/128 on average


class PosteriorSampling(Episodic):
    Settings = EpisodicSettings

    @classmethod
    def memory(cls, settings: EpisodicSettings, spec: AgentSpec) -> "PosteriorSampling":
        return cls(**episodic(settings, spec, STICKS))

    def imagine(self, slot: int, now: Context) -> None:
        imagined, tries = self.imagined, self.model.tries(slot)
        mean = imagined.rewards[slot] * tries / (tries + 1)
        imagined.rewards[slot] = mean + self.bound / sqrt(tries + 1) * now.normal(0)
        chances, seen = imagined.chances[slot], 0
        left = total = gamma(1.0, now.branch(2))
        while seen < self.model.room and chances[seen] > 0:
            count = self.model.counts[slot * self.model.room + seen]
            chances[seen] = gamma(count, now.branch(seen + 4))
            total, seen = total + chances[seen], seen + 1
        sticks = now.branch(3)
        for stick in range(STICKS):
            share = 1 - sticks.uniform(2 * stick) if stick < STICKS - 1 else 1.0
            chances[seen + stick], left = share * left, (1 - share) * left
            imagined.targets[slot, seen + stick] = sticks.below(
                self.model.ending + 1, 2 * stick + 1
            )
        for place in range(seen + STICKS):
            chances[place] /= total


@inline
def gamma(shape: float, now: Context) -> float:
    """For a shape of 1 or more (Marsaglia and Tsang, 2000). Each try is kept 19 times in 20."""
    scale = shape - 1 / 3
    for attempt in range(1, 20):
        own = now.branch(attempt)
        normal = own.normal(1)
        root = 1 + normal / sqrt(9 * scale)
        cube = root * root * root
        if cube > 0 and log(1 - own.uniform(0)) < normal * normal / 2 + scale * (
            1 - cube + log(cube)
        ):
            return scale * cube
    return shape


def pseudocode(settings: Given) -> Lines:
    return induction(tr("Draw a task from the posterior, given the model's counts"))


LEARNER = Learner.of(
    PosteriorSampling, "psrl", "Posterior sampling", "plans each episode in a task that it draws"
)
