"""Temporal-difference rules. They differ only in what they take the next state to be worth."""

from typing import NamedTuple, Protocol

from poise.compile import Vector, largest, part, pick


class Outlook(NamedTuple):
    """The state that a step has reached."""

    values: Vector  # of each action
    action: int  # the one that exploration picks there
    chances: Vector  # that it picks each


class Rule(Protocol):
    def worth(self, outlook: Outlook) -> float: ...

    def on_policy(self) -> bool:
        """Whether the rule values its own exploring behaviour.

        If so, the agent takes the outlook's action next, and exploring does not cut its traces.
        """


@part
class QLearning(NamedTuple):
    """Watkins (1989): the best action's value."""

    def worth(self, outlook: Outlook) -> float:
        return largest(outlook.values)

    def on_policy(self) -> bool:
        return False


@part
class Sarsa(NamedTuple):
    """Rummery and Niranjan (1994): the value of the action that is taken next."""

    def worth(self, outlook: Outlook) -> float:
        return pick(outlook.values, outlook.action)

    def on_policy(self) -> bool:
        return True


@part
class ExpectedSarsa(NamedTuple):
    """Van Seijen and others (2009): the mean value of what may be taken next."""

    def worth(self, outlook: Outlook) -> float:
        total = 0.0
        for action in range(len(outlook.values)):
            chance = outlook.chances[action]
            total += chance * outlook.values[action] if chance else 0.0
        return total

    def on_policy(self) -> bool:
        return True
