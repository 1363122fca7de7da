"""The learners, by name."""

from typing import NamedTuple

from poise.learners.rules import QLearning, Rule, Sarsa


class Algorithm(NamedTuple):
    rule: Rule
    about: str


ALGORITHMS = {
    "q-learning": Algorithm(QLearning(), "learns the greedy policy's values, off-policy"),
    "sarsa": Algorithm(Sarsa(), "learns the exploring policy's values, on-policy"),
}
