"""Dyna-Q (Sutton, 1990): after each real step, Q-learning on some that are drawn from memory."""

from poise.agents.agent import AgentSpec, Change, Learner, Traits, Transition, changed, moves
from poise.agents.experience import Experience, experience, outcomes_setting
from poise.agents.pseudocode import BEST, Lines, correction, remember, temporal_differences, within
from poise.agents.q_learning import QLearning
from poise.agents.settings import ValueSettings
from poise.agents.temporal_difference import TemporalDifference, one_step
from poise.compile import Context, Integers, members
from poise.compile.numbers import signed, unsigned
from poise.language import tr
from poise.settings import Given, setting


class DynaSettings(ValueSettings):
    planning_steps: int = setting(5, "remembered steps to replay after a real one", ge=0, le=10**4)
    latest_outcome: bool = setting(False, "remember only what an action did last, as in the book")
    outcomes: int | None = outcomes_setting("not latest_outcome")


class Dyna(TemporalDifference):
    Settings, traits = DynaSettings, Traits(needs_cells=True)

    model: Experience
    listed: Integers  # the slots to plan with
    known: Integers  # how many there are
    planning_steps: int
    forgets: bool

    @classmethod
    def memory(cls, settings: DynaSettings, spec: AgentSpec) -> "Dyna":
        slots, latest = spec.entries * spec.actions, settings.latest_outcome
        return Dyna(
            model=experience(spec, 1 if latest else settings.outcomes),
            **members(one_step(QLearning(), settings, spec)),
            listed=spec.memory.integers("model_tried", slots, below=slots),
            known=spec.memory.integers("known", below=slots + 1),
            planning_steps=settings.planning_steps,
            forgets=latest,
        )

    def update(self, step: Transition, now: Context) -> Change:
        moved, model = self.learn(step, self.worth(step, now), now).moved, self.model
        slot = signed(self.behaviour.q.slot(step.state[0][0], step.action))
        self.meet(slot, step)
        if self.forgets:
            model.counts[slot] = model.rewards[slot] = 0.0
        model.remember(slot, step)
        for turn in range(self.planning_steps):
            moved |= self.replay(now.branch(turn + 2))
        return changed(moved)

    def meet(self, slot: int, step: Transition) -> None:
        if self.model.counts[unsigned(slot * self.model.room)] == 0:
            self.enlist(slot)

    def enlist(self, slot: int) -> None:
        if self.known[0] < len(self.listed):
            self.listed[self.known[0]] = slot
            self.known[0] += 1

    def replay(self, now: Context) -> bool:
        behaviour, slot = self.behaviour, self.listed[now.below(self.known[0], 0)]
        value, tries = behaviour.q.slots[unsigned(slot)], self.model.tries(slot)
        error = self.imagined(slot, tries, now) - value
        behaviour.q.add_to(slot, behaviour.size(slot, tries, error, now) * error)
        return moves(error, value)

    def imagined(self, slot: int, tries: float, now: Context) -> float:
        """The target of a step that is drawn from the model."""
        return self.model.backup(
            self.model.drawn(slot, tries, now), self.behaviour.q, self.discount
        )


def pseudocode(settings: Given, *bonus: str) -> Lines:
    replay = within(
        tr("Repeat $n_p$ times:"),
        tr("Draw a known pair $s, a$, and an outcome $r, s'$ of it from the model"),
        *bonus,
        *correction(settings, BEST, on_policy=False),
    )
    latest = tr("Keep only this outcome $r, s'$ of $s, a$ in the model")
    kept = latest if settings["latest_outcome"] else remember()
    return temporal_differences(settings, BEST, then=[kept, *replay])


LEARNER = Learner.of(Dyna, "dyna-q", "Dyna-Q", "Q-learning that also replays a learned model")
