"""The gradient bandit (Sutton and Barto, 2018, section 2.8), with a bandit in each state."""

from poise.agents.agent import AgentSpec, Change, Learner, Traits, Transition, changed
from poise.agents.policy_gradient import GradientSettings, PolicyGradient
from poise.agents.pseudocode import Lines, ascent, episodes, preferences, softly
from poise.agents.values import Values
from poise.compile import Context
from poise.language import tr
from poise.settings import Given, setting


class GradientBanditSettings(GradientSettings):
    discount: float = setting(0.0, "always 0: only an action's own reward counts", ge=0, le=0)


class GradientBandit(PolicyGradient):
    Settings = GradientBanditSettings
    traits = Traits(action_values=False, bootstraps=False, needs_cells=True, settles=False)

    means: Values  # of each state's rewards so far
    visits: Values
    baseline: bool

    @classmethod
    def memory(cls, settings: GradientBanditSettings, spec: AgentSpec) -> "GradientBandit":
        spec.require_cells("a mean reward")
        tables = spec.state_table("critic"), spec.state_table("visits")
        return cls(spec.table("q"), settings.step_size, *tables, settings.baseline)

    def update(self, step: Transition, now: Context) -> Change:
        state = step.state
        if self.baseline:
            self.visits.add(state, 0, 1.0)
            error = step.reward - self.means.of(state, 0)
            self.means.add(state, 0, error / self.visits.of(state, 0))
        self.ascend(state, step.action, step.reward - self.means.of(state, 0))
        return changed(True)


def pseudocode(settings: Given) -> Lines:
    mean = [tr("Let $V(s)$ be the mean of all rewards in $s$ so far")] * settings["baseline"]
    update = [*mean, ascent("(r - V(s))" if mean else "r")]
    return [preferences(), *episodes(softly(r"H(s, \cdot)"), update)]


LEARNER = Learner.of(
    GradientBandit,
    "gradient-bandit",
    "Gradient bandit",
    "prefers what pays at once, with no look ahead",
    "discount",
    "step_size",
)
