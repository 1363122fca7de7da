"""SARSA (Rummery and Niranjan, 1994): the next state is worth the action that is taken next."""

from typing import NamedTuple

from poise.agents.behaviour import Outlook
from poise.agents.pseudocode import Lines, temporal_differences
from poise.agents.temporal_difference import learner_with
from poise.compile import part, pick
from poise.settings import Given


@part
class Sarsa(NamedTuple):
    def samples(self) -> None:
        """Its worth is the value of the very action that comes next."""

    def weighs(self) -> bool:
        return False  # it reads no chances

    def worth(self, outlook: Outlook) -> float:
        return pick(outlook.values, outlook.action)

    def on_policy(self) -> bool:
        return True


def pseudocode(settings: Given) -> Lines:
    return temporal_differences(settings, "Q(s', a')", on_policy=True)


LEARNER = learner_with(
    Sarsa(), "sarsa", "SARSA", "learns the exploring policy's values, on-policy", "Q(s', a')"
)
