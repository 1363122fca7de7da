"""REINFORCE (Williams, 1992), with a learned baseline: Monte Carlo policy gradient."""

from math import sqrt

from poise.agents.agent import AgentSpec, Change, Learner, Traits, Transition, changed
from poise.agents.policy_gradient import GradientSettings, PolicyGradient
from poise.agents.pseudocode import Lines, ascent, episodes, preferences, returns, softly
from poise.agents.trajectory import Trajectory, trajectory
from poise.agents.values import Values
from poise.compile import Context, Floats
from poise.compile.numbers import signed, unsigned
from poise.language import tr
from poise.settings import Given, setting

MEMORY = 1e-4  # the weight of a new error in their running mean square


class ReinforceSettings(GradientSettings):
    baseline_step_size: float = setting(0.1, "of that baseline", needs="baseline", gt=0, le=1)
    scaled_errors: bool = setting(
        False, "divide errors by their running RMS, so that rewards may have any size", aid=True
    )


class Reinforce(PolicyGradient):
    Settings = ReinforceSettings
    traits = Traits(on_policy=True, bootstraps=False, action_values=False, settles=False)

    baseline: Values
    baseline_step_size: float
    discount: float
    episode: Trajectory
    squares: Floats  # the running sums of the errors' squares, and of their weights
    scales: bool

    @classmethod
    def memory(cls, settings: ReinforceSettings, spec: AgentSpec) -> "Reinforce":
        return cls(
            spec.table("q"),
            settings.step_size,
            spec.state_table("critic"),
            settings.baseline_step_size * settings.baseline,
            settings.discount,
            trajectory(spec, spec.episode_steps),
            spec.memory.floats("squares", 2),
            settings.scaled_errors,
        )

    def update(self, step: Transition, now: Context) -> Change:
        age = min(signed(now.age), len(self.episode.rewards) - 1)
        self.episode.keep(self.preferences, age, step)
        if step.done:
            self.look_back(step, age)
        return changed(True)

    def look_back(self, last: Transition, steps: int) -> None:
        episode, weight = self.episode, 1.0
        episode.add_up(steps, last.continues * self.baseline.of(last.next_state, 0), self.discount)
        for age in range(steps + 1):
            state, action = episode.pair(self.preferences, age, last.state)
            error = episode.rewards[unsigned(age)] - self.baseline.of(state, 0)
            self.baseline.add(state, 0, self.baseline_step_size * error)
            self.ascend(state, action, weight * (self.scaled(error) if self.scales else error))
            weight *= self.discount

    def scaled(self, error: float) -> float:
        sums = self.squares
        sums[0], sums[1] = (
            sums[0] + error * error - MEMORY * sums[0],
            sums[1] + 1 - MEMORY * sums[1],
        )
        return error * sqrt(sums[1] / sums[0]) if sums[0] > 0 else 0.0


def pseudocode(settings: Given) -> Lines:
    update = returns(
        r"$\delta \leftarrow G - V(s)$",
        *[r"$V(s) \leftarrow V(s) + \alpha_V\,\delta$"] * settings["baseline"],
        *[tr("Divide {error} by its running RMS", error=r"$\delta$")] * settings["scaled_errors"],
        ascent(r"\gamma^t\,\delta"),
    )
    return [preferences("V"), *episodes(softly(r"H(s, \cdot)"), finish=update)]


LEARNER = Learner.of(Reinforce, "reinforce", "REINFORCE", "follows the gradient of whole returns")
