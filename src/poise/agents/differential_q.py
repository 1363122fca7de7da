"""Differential Q-learning (Wan, Naik and Sutton, 2021)."""

from poise.agents.average_reward import differential
from poise.agents.pseudocode import BEST, Lines, differences_from_average
from poise.agents.q_learning import QLearning
from poise.settings import Given


def pseudocode(settings: Given) -> Lines:
    return differences_from_average(settings, BEST)


LEARNER = differential(
    QLearning(), "differential-q", "Differential Q", "Q-learning for the best average reward"
)
