"""Dyna-Q (Sutton, 1990): after each real step, Q-learning on some that are drawn from memory."""

from typing import NamedTuple

from poise.agents.agent import AgentSpec, Change, Learner, Traits, Transition, changed, moves
from poise.agents.experience import Experience, experience, outcomes_setting
from poise.agents.q_learning import QLearning
from poise.agents.settings import ValueSettings
from poise.agents.temporal_difference import TemporalDifference, TemporalDifferenceSettings
from poise.compile import Context, Integers, Vector, part
from poise.compile.numbers import signed, unsigned
from poise.features.features import Location
from poise.settings import setting


class DynaSettings(ValueSettings):
    planning_steps: int = setting(5, "remembered steps to replay after a real one", ge=0, le=10**4)
    outcomes: int | None = outcomes_setting()


@part
class Dyna(NamedTuple):
    direct: TemporalDifference
    model: Experience
    tried: Integers  # a list of the slots that have been taken
    known: Integers  # its length
    planning_steps: int

    @classmethod
    def memory(cls, settings: DynaSettings, spec: AgentSpec) -> "Dyna":
        model, slots = experience(spec, settings.outcomes), spec.entries * spec.actions
        one_step = TemporalDifferenceSettings.pick(settings.model_dump())
        return cls(
            TemporalDifference.memory(one_step, spec, QLearning()),
            model,
            spec.memory.integers("model_tried", slots, below=slots),
            spec.memory.integers("known", below=slots + 1),
            settings.planning_steps,
        )

    def policy(self, state: Location) -> Vector:
        return self.direct.policy(state)

    def act(self, values: Vector, state: Location, now: Context) -> int:
        return self.direct.act(values, state, now)

    def update(self, step: Transition, now: Context) -> Change:
        moved, known = self.direct.update(step, now).moved, self.known[0]
        slot = signed(self.direct.behaviour.q.slot(step.state[0][0], step.action))
        if self.model.remember(slot, step) == slot * self.model.room and known < len(self.tried):
            self.tried[known], self.known[0] = slot, known + 1
        for turn in range(self.planning_steps):
            moved |= self.replay(now.branch(turn + 2))
        return changed(moved)

    def replay(self, now: Context) -> bool:
        model, behaviour = self.model, self.direct.behaviour
        slot = self.tried[now.below(self.known[0], 0)]
        tries = model.tries(slot)
        record, left = unsigned(slot * model.room), now.uniform(1) * tries
        for _ in range(model.room - 1):
            left -= model.counts[record]
            record = unsigned(record + unsigned(left >= 0))
        value = behaviour.q.slots[unsigned(slot)]
        error = model.backup(record, behaviour.q, self.direct.discount) - value
        behaviour.q.add_to(slot, behaviour.size(slot, tries, error, now) * error)
        return moves(error, value)


LEARNER = Learner(
    "dyna-q",
    "Dyna-Q",
    "Q-learning that also replays a learned model",
    DynaSettings,
    Dyna.memory,
    Traits(needs_cells=True),
)
