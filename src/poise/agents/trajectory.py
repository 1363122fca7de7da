"""The latest steps of an episode, for learners that wait to see what follows."""

import numpy as np

from poise.agents.agent import AgentSpec, Transition
from poise.agents.values import Values
from poise.compile import Floats, Integers, Part, put
from poise.compile.numbers import unsigned, word
from poise.compile.tuples import item
from poise.features.features import Location


class Trajectory(Part):
    slots: Integers  # places x corners
    weights: Floats
    rewards: Floats
    ratios: Floats  # empty if all are 1

    def keep(self, q: Values, place: int, step: Transition) -> None:
        entries, weights = step.state
        self.rewards[unsigned(place)] = step.reward
        if len(self.ratios):
            self.ratios[unsigned(place)] = step.ratio
        for corner in range(len(entries)):
            self.slots[unsigned(place), corner] = q.slot(item(entries, corner), step.action)
            self.weights[unsigned(place), corner] = item(weights, corner)

    def pair(self, q: Values, place: int, like: Location) -> tuple[Location, int]:
        """The state and action at a place. `like` is any state, as an example of their type."""
        (entries, weights), actions = like, unsigned(q.vectors.size())
        slots = self.slots[unsigned(place)]
        for corner in range(len(entries)):
            entries = put(entries, corner, unsigned(slots[corner]) // actions)
            weights = put(weights, corner, float(self.weights[unsigned(place), corner]))
        return (entries, weights), word(unsigned(slots[0]) % actions)

    def ratio(self, place: int) -> float:
        return float(self.ratios[unsigned(place)]) if len(self.ratios) else 1.0

    def add_up(self, last: int, rest: float, discount: float) -> None:
        """Once an episode is over, turn its rewards into returns, and its ratios into products."""
        product = 1.0
        for place in range(last, -1, -1):
            rest = self.rewards[unsigned(place)] + discount * rest
            self.rewards[unsigned(place)] = rest
            if len(self.ratios):
                product *= self.ratios[unsigned(place)]
                self.ratios[unsigned(place)] = product


def trajectory(spec: AgentSpec, length: int) -> Trajectory:
    memory, shape = spec.memory, (length, spec.corners)
    return Trajectory(
        memory.integers("episode_slots", *shape, below=spec.entries * spec.actions),
        memory.floats("episode_weights", *shape),
        memory.floats("episode_rewards", length),
        memory.floats("episode_ratios", length) if spec.off_policy else np.empty(0),
    )
