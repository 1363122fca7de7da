"""The settings of the temporal-difference learners, and the agent that they describe."""

from math import ceil, log
from typing import Literal, NamedTuple

from poise.compiled import Memory
from poise.errors import PoiseError
from poise.learners.exploration import EpsilonGreedy
from poise.learners.rules import Rule
from poise.learners.schedules import Exponential, PerVisit, Polynomial, Schedule
from poise.learners.temporal_difference import TemporalDifference
from poise.learners.traces import Credit, OneStep, traces
from poise.learners.values import Uncounted, Visits, values_in
from poise.settings import Settings, setting

Shape = Literal["constant", "linear", "quadratic", "exponential", "per-visit"]
FALLING = "linear|quadratic|exponential"
MAX_TRACE = 10_000


class Sizes(NamedTuple):
    entries: int
    actions: int
    corners: int  # entries that share one state


class LearnerSettings(Settings):
    discount: float = setting(0.99, "the worth of a reward that is one step away", ge=0, le=1)
    step_size: float = setting(0.1, "the share of an error that is corrected", gt=0, le=1)
    step_size_schedule: Shape = setting("constant", "how the step size changes")
    step_size_end: float | None = setting(
        None,
        "the last step size: 0 unless set, or 1% of the first if exponential",
        needs=f"step_size_schedule={FALLING}",
        ge=0,
        le=1,
    )
    step_size_power: float = setting(
        1.0, "divide by visits to this power", needs="step_size_schedule=per-visit", gt=0, le=1
    )
    epsilon: float = setting(0.1, "the chance of a random action", ge=0, le=1)
    epsilon_schedule: Shape = setting("constant", "how epsilon changes")
    epsilon_end: float | None = setting(
        None,
        "the last epsilon: 0 unless set, or 1% of the first if exponential",
        needs=f"epsilon_schedule={FALLING}",
        ge=0,
        le=1,
    )
    epsilon_power: float = setting(
        1.0, "divide by visits to this power", needs="epsilon_schedule=per-visit", gt=0, le=1
    )
    random_first_action: bool = setting(False, "begin each episode at random", aid=True)
    initial_value: float = setting(0.0, "what the table starts at", aid=True, ge=-1e15, le=1e15)
    trace_decay: float = setting(0.0, "lambda; 0 is one-step learning", aid=True, ge=0, le=1)
    trace_length: int | None = setting(
        None,
        "where a trace is cut; unless set, where it falls under 0.001",
        "steps",
        aid=True,
        needs="trace_decay",
        ge=1,
        le=MAX_TRACE,
    )
    advantage: float = setting(
        0.0, "lower a target by this share of its action's shortfall", aid=True, ge=0, lt=1
    )
    mirror: bool = setting(False, "repeat each update with left and right swapped", aid=True)

    def build(self, rule: Rule, memory: Memory, sizes: Sizes) -> TemporalDifference:
        entries, actions, corners = sizes
        q = memory.floats("q", entries, actions, fill=self.initial_value)
        visits: Visits | Uncounted = Uncounted()
        if "per-visit" in (self.step_size_schedule, self.epsilon_schedule):
            visits = Visits(values_in(memory.floats("visits", entries, actions), self.mirror))
        memory.carried("promised", int, below=actions)
        memory.scratch("values counts", float, actions)
        memory.scratch("slots", int, corners)
        memory.scratch("shares", float, corners)
        memory.scratch("value shortfall worth error", float)
        memory.scratch("fresh", int)
        return TemporalDifference(
            values_in(q, self.mirror),
            visits,
            rule,
            EpsilonGreedy(self.schedule("epsilon"), self.random_first_action),
            self.schedule("step_size"),
            self._credit(memory, sizes),
            self.discount,
            self.advantage,
        )

    def schedule(self, name: str) -> Schedule:
        first, end = getattr(self, name), getattr(self, f"{name}_end")
        last = end or 0.0
        match getattr(self, f"{name}_schedule"):
            case "linear":
                return Polynomial(last, linear=first - last)
            case "quadratic":
                return Polynomial(last, quadratic=first - last)
            case "exponential":
                if 0 in (first, end):
                    raise PoiseError(f"an exponential {name} can neither start nor end at 0")
                return Exponential(first, last / first or 0.01)
            case "per-visit":
                return PerVisit(first, getattr(self, f"{name}_power"))
        return Polynomial(first)

    def _credit(self, memory: Memory, sizes: Sizes) -> Credit:
        decay = self.discount * self.trace_decay
        if not decay:
            return OneStep()
        fades = min(ceil(log(1e-3) / log(decay)), MAX_TRACE) if decay < 1 else MAX_TRACE
        slots = sizes.entries * sizes.actions
        return traces(memory, decay, self.trace_length or fades, sizes.corners, slots)
