"""Tree backup (Precup, Sutton and Singh, 2000): n steps off-policy, with no importance ratios."""

from typing import NamedTuple

from poise.agents.agent import Agent, AgentSpec, Learner, Transition
from poise.agents.behaviour import Outlook
from poise.agents.exploration import ANY, reaching
from poise.agents.n_step import n_steps_setting, waiting
from poise.agents.pseudocode import CORRECT, Lines, choice, episodes, later, table, within
from poise.agents.settings import ValueSettings
from poise.agents.temporal_difference import TemporalDifference, one_step
from poise.compile import Context, Vector, largest, members, part
from poise.compile.tuples import item
from poise.language import tr
from poise.settings import Given, setting


class TreeBackupSettings(ValueSettings):
    n_steps: int = n_steps_setting(4)
    target_epsilon: float = setting(0.0, "of the policy whose values it learns", ge=0, le=1)


@part
class Target(NamedTuple):
    """An epsilon-greedy policy, and the rule that averages over it."""

    epsilon: float

    def weighs(self) -> bool:
        return False  # it reads no chances of the behaviour's

    def worth(self, outlook: Outlook) -> float:
        return self.mean(outlook.values)

    def on_policy(self) -> bool:
        return False

    def mean(self, values: Vector) -> float:
        total = 0.0
        for action in range(len(values)):
            total += values[action] if values[action] >= ANY else 0.0
        return (1 - self.epsilon) * largest(values) + self.epsilon * total / reaching(values, ANY)

    def chance(self, values: Vector, action: int) -> float:
        best = largest(values)
        greedy = (item(values, action) >= best) / reaching(values, best)
        return (1 - self.epsilon) * greedy + self.epsilon / reaching(values, ANY)


class TreeBackup(TemporalDifference):
    Settings = TreeBackupSettings

    rule: Target

    @classmethod
    def memory(cls, settings: TreeBackupSettings, spec: AgentSpec) -> Agent:
        agent = cls(**members(one_step(Target(settings.target_epsilon), settings, spec)))
        return waiting(agent, settings, spec)

    def onward(self, step: Transition, worth: float, now: Context) -> float:
        surprise = self.target(step, worth, 0.0) - item(step.values, step.action)
        return self.rule.mean(step.values) + self.rule.chance(step.values, step.action) * surprise


def pseudocode(settings: Given) -> Lines:
    update = within(
        later(),
        r"$G \leftarrow r + \gamma\,(V(s') + \pi(a' \mid s')\,(G' - Q(s', a')))$",
        tr(
            "Here $G'$ is the next step's $G$, and after $n$ steps it is {worth}",
            worth="$Q(s', a')$",
        ),
        r"$\delta \leftarrow G - Q(s, a)$",
        CORRECT,
    )
    target = tr("Let $V$ be the mean of $Q$ under the target policy {policy}", policy=r"$\pi$")
    return [table(settings), target, *episodes(choice(settings), update)]


LEARNER = Learner.of(TreeBackup, "tree-backup", "Tree backup", "n-step Expected SARSA, off-policy")
