"""Dyna-Q+ (Sutton and Barto, 2018, section 8.3): in its plans, a long untried action pays more."""

from math import inf, sqrt

from poise.agents import dyna
from poise.agents.agent import AgentSpec, Learner, Traits, Transition
from poise.agents.dyna import Dyna, DynaSettings
from poise.agents.pseudocode import Lines
from poise.compile import Context, Integers, members
from poise.compile.numbers import unsigned
from poise.language import tr
from poise.settings import Given, setting


class DynaPlusSettings(DynaSettings):
    kappa: float = setting(1e-4, "the bonus, times the root of the steps since a try", ge=0, le=1e9)


class DynaPlus(Dyna):
    Settings, traits = DynaPlusSettings, Traits(needs_cells=True, settles=False)

    kappa: float
    clock: Integers
    tried_at: Integers

    @classmethod
    def memory(cls, settings: DynaPlusSettings, spec: AgentSpec) -> "DynaPlus":  # type: ignore[override]
        return cls(
            **members(Dyna.memory(settings, spec)),
            kappa=settings.kappa,
            clock=spec.memory.integers("clock"),
            tried_at=spec.memory.integers("tried_at", spec.entries * spec.actions),
        )

    def meet(self, slot: int, step: Transition) -> None:
        """In a new state, all legal actions are planned with, tried or not."""
        first, new = slot - step.action, True
        for action in range(len(step.values)):
            new &= self.tried_at[unsigned(first + action)] == 0
        for action in range(len(step.values) if new else 0):
            if step.values[action] > -inf:
                self.enlist(first + action)
        self.clock[0] += 1
        self.tried_at[unsigned(slot)] = self.clock[0]

    def imagined(self, slot: int, tries: float, now: Context) -> float:
        q, idle = self.behaviour.q, self.clock[0] - self.tried_at[unsigned(slot)]
        if tries == 0:  # it is taken to stay put, for nothing
            target = self.discount * q.best(slot // q.vectors.size())
        else:
            target = self.model.backup(self.model.drawn(slot, tries, now), q, self.discount)
        return target + self.kappa * sqrt(max(idle, 0))


def pseudocode(settings: Given) -> Lines:
    bonus = tr(
        "Add {bonus} to $r$, where $t$ counts the steps since the pair was tried",
        bonus=r"$\kappa \sqrt{t}$",
    )
    return dyna.pseudocode(settings, bonus)


LEARNER = Learner.of(
    DynaPlus, "dyna-q-plus", "Dyna-Q+", "Dyna-Q that goes back to see what changed"
)
