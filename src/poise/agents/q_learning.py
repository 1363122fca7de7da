"""Q-learning (Watkins, 1989): the next state is worth its best action's value."""

from typing import NamedTuple

from poise.agents.behaviour import Outlook
from poise.agents.pseudocode import BEST, Lines, temporal_differences
from poise.agents.temporal_difference import learner_with
from poise.compile import largest, part
from poise.settings import Given


@part
class QLearning(NamedTuple):
    def weighs(self) -> bool:
        return False  # it reads no chances

    def worth(self, outlook: Outlook) -> float:
        return largest(outlook.values)

    def on_policy(self) -> bool:
        return False


def pseudocode(settings: Given) -> Lines:
    return temporal_differences(settings, BEST)


LEARNER = learner_with(
    QLearning(),
    "q-learning",
    "Q-learning",
    "learns the greedy policy's values, off-policy",
    "max Q(s', .)",
)
