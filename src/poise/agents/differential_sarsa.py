"""Differential SARSA (Sutton and Barto, 2018, section 10.3)."""

from poise.agents.average_reward import differential
from poise.agents.pseudocode import Lines, differences_from_average
from poise.agents.sarsa import Sarsa
from poise.settings import Given


def pseudocode(settings: Given) -> Lines:
    return differences_from_average(settings, "Q(s', a')", on_policy=True)


LEARNER = differential(
    Sarsa(), "differential-sarsa", "Differential SARSA", "SARSA for the best average reward"
)
