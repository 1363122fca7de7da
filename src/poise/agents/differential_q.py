"""Differential Q-learning (Wan, Naik and Sutton, 2021)."""

from poise.agents.average_reward import differential
from poise.agents.q_learning import QLearning

LEARNER = differential(
    QLearning(), "differential-q", "Differential Q", "Q-learning for the best average reward"
)
