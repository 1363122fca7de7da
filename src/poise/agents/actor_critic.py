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
from poise.agents.settings import mirror_setting
from poise.agents.traces import Credit, credit, fades_after
from poise.agents.values import Values, Visit, scaled
from poise.compile import Context, Vector
from poise.features.features import Location
from poise.settings import setting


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


LEARNER = Learner.of(ActorCritic, "actor-critic", "Actor-critic", "Barto, Sutton and Anderson's")
