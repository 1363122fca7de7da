"""Prioritized sweeping (Moore and Atkeson, 1993): plan backwards from what has changed most.

An update is the full expectation under the learned model, so there is no step size.
"""

from poise.agents.agent import AgentSpec, Change, Learner, Traits, Transition, changed, moves
from poise.agents.experience import NO_RECORD, Experience, experience, outcomes_setting
from poise.agents.pseudocode import BEST, Lines, choice, episodes, remember, table, within
from poise.agents.queue import Queue, queue
from poise.agents.settings import ExploringSettings
from poise.agents.value_agent import ValueAgent
from poise.compile import Context, Integers
from poise.compile.numbers import signed, unsigned
from poise.language import tr
from poise.settings import Given, setting


class SweepingSettings(ExploringSettings):
    planning_steps: int = setting(5, "queued states to work on after a real step", ge=0, le=10**4)
    outcomes: int | None = outcomes_setting()


class PrioritizedSweeping(ValueAgent):
    Settings, traits = SweepingSettings, Traits(step_size=False, needs_cells=True)

    model: Experience
    queue: Queue
    # The records that lead to a state form a chain. Links are one more than a record; 0 ends it.
    first_link: Integers
    next_link: Integers
    planning_steps: int

    @classmethod
    def memory(cls, settings: SweepingSettings, spec: AgentSpec) -> "PrioritizedSweeping":
        model, memory = experience(spec, settings.outcomes), spec.memory
        records = len(model.targets)
        return cls(
            settings.behaviour(spec),
            settings.discount,
            model,
            queue(memory, spec.entries),
            memory.integers("model_first_link", spec.entries, below=records + 1),
            memory.integers("model_next_link", records, below=records + 1),
            settings.planning_steps,
        )

    def update(self, step: Transition, now: Context) -> Change:
        slot = signed(self.behaviour.q.slot(step.state[0][0], step.action))
        self.behaviour.visits.visit(slot, 1.0)
        record, target = self.model.remember(slot, step), step.next_state[0][0]
        if record != NO_RECORD and step.continues:
            self.next_link[record], self.first_link[target] = self.first_link[target], record + 1
        moved = self.back_up(slot)
        for _ in range(self.planning_steps):
            if self.queue.size[0] == 0:
                break
            moved |= self.work_back(self.queue.pop())
        return changed(moved)

    def work_back(self, state: int) -> bool:
        link, moved = self.first_link[unsigned(state)], False
        for _ in range(len(self.next_link)):  # a bound, in case a damaged file has a loop
            if link == 0:
                break
            moved |= self.back_up((link - 1) // self.model.room)
            link = self.next_link[unsigned(link - 1)]
        return moved

    def back_up(self, slot: int) -> bool:
        model, q, total = self.model, self.behaviour.q, 0.0
        for record in model.records(slot):
            if model.counts[record] > 0:
                total += model.counts[record] * model.backup(record, q, self.discount)
        state, value = slot // q.vectors.size(), q.slots[unsigned(slot)]
        error, before = total / model.tries(slot) - value, q.best(state)
        moved = moves(error, value)
        if moved:
            q.add_to(slot, error)
            change = abs(q.best(state) - before)
            if change > 0:
                self.queue.push(state, change)
        return moved


def pseudocode(settings: Given) -> Lines:
    backup = tr(
        "Back up $s, a$: set $Q(s, a)$ to the model's mean of {target}",
        target=rf"$r + \gamma\,{BEST}$",
    )
    queued = tr("If that changes the value of $s$, queue $s$ by the size of the change")
    planning = within(
        tr("Repeat $n_p$ times:"),
        tr("Take the first state from the queue, and do the same for each pair that leads to it"),
    )
    return [table(settings), *episodes(choice(settings), [remember(), backup, queued, *planning])]


LEARNER = Learner.of(
    PrioritizedSweeping,
    "prioritized-sweeping",
    "Prioritized sweeping",
    "plans backwards on a learned model",
)
