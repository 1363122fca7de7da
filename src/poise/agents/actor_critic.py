"""Barto, Sutton and Anderson's (1983) actor and critic, as in Sutton's cart-pole program.

The table `q` holds the actor's preferences. With two actions, their difference is the
program's weight, and their softmax is its logistic function.
"""

from poise.agents.agent import (
    Agent,
    AgentSettings,
    AgentSpec,
    Change,
    Learner,
    Traits,
    Transition,
    changed,
    discount_setting,
)
from poise.agents.exploration import sample, softmax
from poise.agents.pseudocode import Lines, episodes, preferences, softly
from poise.agents.settings import mirror_setting
from poise.agents.traces import Credit, credit, fades_after
from poise.agents.values import Values, Visit, scaled
from poise.compile import Context, Vector
from poise.features.features import Location
from poise.language import tr
from poise.settings import Given, setting


class ActorCriticSettings(AgentSettings):
    discount: float = discount_setting(0.95)
    actor_rate: float = setting(1000.0, "the actor's step size", gt=0, le=1e6)
    critic_rate: float = setting(0.5, "the critic's step size", gt=0, le=1)
    actor_decay: float = setting(0.9, "how much of the actor's trace a step keeps", ge=0, lt=1)
    critic_decay: float = setting(0.8, "how much of the critic's trace a step keeps", ge=0, lt=1)
    fading_rates: bool = setting(False, "let both rates fall linearly to 0", aid=True)
    mirror: bool = mirror_setting()


class ActorCritic(Agent):
    Settings, traits = ActorCriticSettings, Traits(action_values=False, settles=False)

    actor: Values
    critic: Values
    actor_credit: Credit
    critic_credit: Credit
    actor_rate: float
    critic_rate: float
    fading: float
    discount: float

    @classmethod
    def memory(cls, settings: ActorCriticSettings, spec: AgentSpec) -> "ActorCritic":
        actor = spec.table("q", settings.mirror)
        critic = spec.state_table("critic", settings.mirror)
        # An actor's rate of 1000 makes even a faint trace count, so these are kept long.
        cut = 1e-3 / max(settings.actor_rate, 1)
        decays = settings.actor_decay, settings.critic_decay
        return cls(
            actor,
            critic,
            credit(spec, "actor_trace", actor, decays[0], fades_after(decays[0], cut)),
            credit(spec, "critic_trace", critic, decays[1], fades_after(decays[1], cut)),
            settings.actor_rate * (1 - decays[0]) / 2,
            settings.critic_rate * (1 - decays[1]),
            float(settings.fading_rates),
            settings.discount,
        )

    def policy(self, state: Location) -> Vector:
        return self.actor.at(state)

    def act(self, values: Vector, state: Location, now: Context) -> int:
        return sample(softmax(values, 1.0, self.actor.vectors.fresh()), now)

    def update(self, step: Transition, now: Context) -> Change:
        future = self.discount * step.continues * self.critic.of(step.next_state, 0)
        error = step.reward + future - self.critic.of(step.state, 0)
        left, cut = 1 - self.fading * now.progress, now.age == 0
        actor = scaled(Visit(step.state, step.action, step.state[1]), left * self.actor_rate)
        critic = scaled(Visit(step.state, 0, step.state[1]), left * self.critic_rate)
        self.actor_credit.assign(self.actor, actor, error, cut)
        self.critic_credit.assign(self.critic, critic, error, cut)
        return changed(True)


def pseudocode(settings: Given) -> Lines:
    left = r"(1 - p)\," * settings["fading_rates"]
    update = [
        tr("On an episode's first step, clear the traces $e$"),
        r"$\delta \leftarrow r + \gamma\,V(s') - V(s)$",
        r"$e_H \leftarrow \lambda_H\,e_H, \quad e_H(s, a) \leftarrow e_H(s, a) + 1 - \lambda_H$",
        r"$e_V \leftarrow \lambda_V\,e_V, \quad e_V(s) \leftarrow e_V(s) + 1 - \lambda_V$",
        rf"$H \leftarrow H + {left}\alpha_H\,\delta\,e_H / 2$",
        rf"$V \leftarrow V + {left}\alpha_V\,\delta\,e_V$",
    ]
    return [preferences("V"), *episodes(softly(r"H(s, \cdot)"), update)]


LEARNER = Learner.of(ActorCritic, "actor-critic", "Actor-critic", "Barto, Sutton and Anderson's")
