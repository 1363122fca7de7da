"""Differential SARSA (Sutton and Barto, 2018, section 10.3)."""

from poise.agents.average_reward import differential
from poise.agents.sarsa import Sarsa

LEARNER = differential(
    Sarsa(), "differential-sarsa", "Differential SARSA", "SARSA for the best average reward"
)
