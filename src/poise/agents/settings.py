"""Settings that several learners share, and the parts that they describe."""

from typing import Literal

from poise.agents.adaptation import adaptation
from poise.agents.agent import AgentSettings, AgentSpec
from poise.agents.behaviour import Behaviour
from poise.agents.exploration import CountBonus, EpsilonGreedy, Exploration, Softmax, UpperBound
from poise.agents.schedules import Constant, Exponential, PerVisit, Polynomial, Schedule
from poise.agents.values import Uncounted, Visits
from poise.errors import PoiseError
from poise.settings import Settings, setting

Shape = Literal["constant", "linear", "quadratic", "exponential", "per-visit"]
GREEDY, SOFT = "exploration=epsilon-greedy", "exploration=softmax"


def initial_setting() -> float:
    return setting(0.0, "what the table starts at", aid=True, ge=-1e290, le=1e290)


def mirror_setting() -> bool:
    return setting(False, "learn each step with left and right swapped too", aid=True)


def _end_setting(name: str, needs: str = "") -> float | None:
    about = f"the last {name}: 0 unless set, or 1% of the first if exponential"
    falls = f"{name}_schedule=linear|quadratic|exponential"
    return setting(None, about, needs=f"{needs}{falls}", ge=0, le=1)


def _power_setting(name: str, needs: str = "") -> float:
    about = f"divide {name} by the visits to this power"
    return setting(1.0, about, needs=f"{needs}{name}_schedule=per-visit", gt=0, le=1)


class ExploringSettings(AgentSettings):
    """The settings of exploration alone, for an agent that has step sizes of its own."""

    exploration: Literal["epsilon-greedy", "softmax", "count-bonus", "ucb"] = setting(
        "epsilon-greedy", "epsilon-greedy, softmax, count-bonus or ucb"
    )
    epsilon: float = setting(0.1, "the chance of a random action", needs=GREEDY, ge=0, le=1)
    epsilon_schedule: Shape = setting("constant", "how epsilon changes", needs=GREEDY)
    epsilon_end: float | None = _end_setting("epsilon", f"{GREEDY} and ")
    epsilon_power: float = _power_setting("epsilon", f"{GREEDY} and ")
    temperature: float = setting(1.0, "the softmax's, in units of value", needs=SOFT, gt=0)
    temperature_end: float | None = setting(None, "fall to this, exponentially", needs=SOFT, gt=0)
    bonus: float = setting(1.0, "for an action's doubt", needs="exploration=count-bonus|ucb", ge=0)
    random_first_action: bool = setting(False, "begin each episode at random", aid=True)
    initial_value: float = initial_setting()

    def behaviour(self, spec: AgentSpec) -> Behaviour:
        """The Q table, with the exploration and step sizes that these settings describe."""
        values = self.in_force()
        mirror = values.get("mirror", False)
        q = spec.table("q", mirror, self.initial_value)
        counting = "bonus" in values or "per-visit" in values.values()
        visits = Visits(spec.table("visits", mirror)) if counting else Uncounted(q.vectors)
        step_size = self.schedule("step_size") if "step_size" in values else Constant(1.0)
        adapting = adaptation(spec, values.get("adaptive_steps", False))
        return Behaviour(q, visits, self._exploration(), step_size, adapting)

    def _exploration(self) -> Exploration:
        if self.exploration == "softmax":
            ratio = (self.temperature_end or self.temperature) / self.temperature
            return Softmax(Exponential(self.temperature, ratio), self.random_first_action)
        if self.exploration != "epsilon-greedy":
            kind = CountBonus if self.exploration == "count-bonus" else UpperBound
            return kind(self.bonus, self.random_first_action)
        return EpsilonGreedy(self.schedule("epsilon"), self.random_first_action)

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
        return Constant(first)


class StepSettings(Settings):
    """For learners that move a value a part of the way to its target."""

    step_size: float = setting(0.1, "the share of an error that is corrected", gt=0, le=1)
    step_size_schedule: Shape = setting("constant", "how the step size changes")
    step_size_end: float | None = _end_setting("step_size")
    step_size_power: float = _power_setting("step_size")
    adaptive_steps: bool = setting(
        False, "shrink each entry's step size as far as its errors are noise", aid=True
    )


class ValueSettings(StepSettings, ExploringSettings):
    """The settings of a `ValueAgent`: exploration and step sizes. Subclass it to add your own."""

    mirror: bool = mirror_setting()
