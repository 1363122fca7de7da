"""Settings that several learners share, and the parts that they describe."""

from typing import Any, Literal, NamedTuple

from poise.compiled import Memory, Vector
from poise.errors import PoiseError
from poise.learners.exploration import EpsilonGreedy, Exploration
from poise.learners.schedules import Exponential, PerVisit, Polynomial, Schedule
from poise.learners.values import Uncounted, Values, Visits, values_in
from poise.settings import Settings, setting

Shape = Literal["constant", "linear", "quadratic", "exponential", "per-visit"]


class Blueprint(NamedTuple):
    """What an agent is built for."""

    memory: Memory
    entries: int
    actions: int
    corners: int  # entries that share one state
    axes: int  # of a continuous state
    drives: Vector  # each action's force, if the task has a plant

    def table(self, name: str, mirrored: bool = False, fill: float = 0.0) -> Values:
        return values_in(self.memory.floats(name, self.entries, self.actions, fill=fill), mirrored)


def discount_setting(default: float) -> Any:
    return setting(default, "the worth of a reward that is one step away", ge=0, le=1)


def mirror_setting() -> Any:
    return setting(False, "learn each step with left and right swapped too", aid=True)


def _end_setting(name: str) -> Any:
    about = f"the last {name}: 0 unless set, or 1% of the first if exponential"
    return setting(None, about, needs=f"{name}_schedule=linear|quadratic|exponential", ge=0, le=1)


def _power_setting(name: str) -> Any:
    about = f"divide {name} by the visits to this power"
    return setting(1.0, about, needs=f"{name}_schedule=per-visit", gt=0, le=1)


class ValueSettings(Settings):
    """For learners that move action values towards targets, and explore by them."""

    discount: float = discount_setting(0.99)
    step_size: float = setting(0.1, "the share of an error that is corrected", gt=0, le=1)
    step_size_schedule: Shape = setting("constant", "how the step size changes")
    step_size_end: float | None = _end_setting("step_size")
    step_size_power: float = _power_setting("step_size")
    epsilon: float = setting(0.1, "the chance of a random action", ge=0, le=1)
    epsilon_schedule: Shape = setting("constant", "how epsilon changes")
    epsilon_end: float | None = _end_setting("epsilon")
    epsilon_power: float = _power_setting("epsilon")
    random_first_action: bool = setting(False, "begin each episode at random", aid=True)
    initial_value: float = setting(0.0, "what the table starts at", aid=True, ge=-1e15, le=1e15)
    mirror: bool = mirror_setting()

    def explorer(self) -> Exploration:
        return EpsilonGreedy(self.schedule("epsilon"), self.random_first_action)

    def visits(self, plan: Blueprint) -> Visits | Uncounted:
        if "per-visit" in (self.step_size_schedule, self.epsilon_schedule):
            return Visits(plan.table("visits", self.mirror))
        return Uncounted()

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
