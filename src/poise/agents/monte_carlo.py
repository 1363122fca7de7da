"""Every-visit Monte Carlo control: when an episode is over, each step learns its whole return."""

from typing import NamedTuple

from poise.agents.agent import AgentSpec, Change, Learner, Traits, Transition, changed, moves
from poise.agents.behaviour import Behaviour
from poise.agents.settings import ValueSettings
from poise.compile import Context, Floats, Integers, Vector, part, pick
from poise.compile.numbers import unsigned
from poise.compile.tuples import item
from poise.features.features import Location


@part
class MonteCarlo(NamedTuple):
    behaviour: Behaviour
    discount: float
    slots: Integers  # steps x corners
    weights: Floats
    rewards: Floats

    @classmethod
    def memory(cls, settings: ValueSettings, spec: AgentSpec) -> "MonteCarlo":
        memory, shape = spec.memory, (spec.episode_steps, spec.corners)
        return cls(
            settings.behaviour(spec),
            settings.discount,
            memory.integers("episode_slots", *shape, below=spec.entries * spec.actions),
            memory.floats("episode_weights", *shape),
            memory.floats("episode_rewards", spec.episode_steps),
        )

    def policy(self, state: Location) -> Vector:
        return self.behaviour.q.at(state)

    def act(self, values: Vector, state: Location, now: Context) -> int:
        return self.behaviour.choose(values, state, now)

    def update(self, step: Transition, now: Context) -> Change:
        (entries, weights), age = step.state, unsigned(min(now.age, len(self.rewards) - 1))
        self.rewards[age] = step.reward
        for corner in range(len(entries)):
            self.slots[age, corner] = self.behaviour.q.slot(item(entries, corner), step.action)
            self.weights[age, corner] = weights[corner]
        return changed(step.done and self.look_back(step, now, int(age)))

    def look_back(self, last: Transition, now: Context, steps: int) -> bool:
        behaviour, q, moved = self.behaviour, self.behaviour.q, False
        # The next step stands in for what a time limit cut off.
        rest = behaviour.outlook(q.at(last.next_state), last.next_state, now, False)
        total, corners = last.continues * pick(rest.values, rest.action), len(last.state[0])
        for age in range(steps, -1, -1):
            total = self.rewards[age] + self.discount * total
            slots, weights, value = self.slots[age], self.weights[age], 0.0
            for corner in range(corners):
                value += weights[corner] * q.slots[unsigned(slots[corner])]
            for corner in range(corners):
                share = weights[corner] * q.boost
                visits = behaviour.visits.visit(slots[corner], share)
                size = behaviour.size(slots[corner], visits, total - value, now)
                q.add_to(slots[corner], share * size * (total - value))
            moved |= moves(total - value, value)
        return moved


LEARNER = Learner(
    "monte-carlo",
    "Monte Carlo",
    "learns from whole episodes' returns",
    ValueSettings,
    MonteCarlo.memory,
    Traits(on_policy=True, bootstraps=False),
)
