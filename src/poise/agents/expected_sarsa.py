"""Expected SARSA (van Seijen and others, 2009): the mean value of what may be taken next."""

from typing import NamedTuple

from poise.agents.behaviour import Outlook
from poise.agents.exploration import ANY
from poise.agents.pseudocode import Lines, temporal_differences
from poise.agents.temporal_difference import learner_with
from poise.compile import part
from poise.settings import Given


@part
class ExpectedSarsa(NamedTuple):
    def worth(self, outlook: Outlook) -> float:
        total = 0.0
        for action in range(len(outlook.values)):
            total += outlook.chances[action] * max(outlook.values[action], ANY)  # never 0 * -inf
        return total

    def on_policy(self) -> bool:
        return True


def pseudocode(settings: Given) -> Lines:
    return temporal_differences(settings, r"\pi(s') \cdot Q(s', \cdot)", on_policy=True)


LEARNER = learner_with(
    ExpectedSarsa(),
    "expected-sarsa",
    "Expected SARSA",
    "SARSA, averaged over the next action",
    "mean Q(s', .)",
)
