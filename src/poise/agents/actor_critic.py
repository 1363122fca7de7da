"""Barto, Sutton and Anderson's (1983) actor and critic, as in Sutton's cart-pole program.

The table `q` holds the actor's preferences. With two actions, their difference is the
program's weight, and their softmax is its logistic function.
"""

from typing import NamedTuple

from poise.agents.exploration import sample, softmax
from poise.agents.settings import AgentSpec, discount_setting, mirror_setting
from poise.agents.traces import Credit, credit, fades_after
from poise.agents.values import Values, values_in
from poise.compile import Block, column, lanes, part
from poise.settings import Settings, setting


class ActorCriticSettings(Settings):
    discount: float = discount_setting(0.95)
    actor_rate: float = setting(1000.0, "the actor's step size", gt=0, le=1e6)
    critic_rate: float = setting(0.5, "the critic's step size", gt=0, le=1)
    actor_decay: float = setting(0.9, "how much of the actor's trace a step keeps", ge=0, lt=1)
    critic_decay: float = setting(0.8, "how much of the critic's trace a step keeps", ge=0, lt=1)
    fading_rates: bool = setting(False, "let both rates fall linearly to 0", aid=True)
    mirror: bool = mirror_setting()


@part
class ActorCritic(NamedTuple):
    actor: Values
    critic: Values
    actor_credit: Credit
    critic_credit: Credit
    actor_share: float
    critic_share: float
    fading: float
    discount: float

    def act(self, block: Block) -> None:
        self.actor.read(block, block.values)
        self.critic.read(block, block.before)
        for lane in lanes(block):
            chances = softmax(column(block.values, lane), 1.0)
            action = block.action[lane] = sample(chances, block.luck[lane])
            block.streak[lane] = block.age[lane]
            for corner in range(len(block.entries)):
                entry = block.critic_slots[corner, lane] = block.entries[corner, lane]
                weight = block.weights[corner, lane] * (1 - self.fading * block.progress[lane])
                block.actor_slots[corner, lane] = entry * len(block.values) + action
                block.actor_shares[corner, lane] = weight * self.actor_share
                block.critic_shares[corner, lane] = weight * self.critic_share

    def learn(self, block: Block) -> None:
        self.critic.read(block, block.after)
        for lane in lanes(block):
            future = 0.0 if block.ended[lane] else self.discount * block.after[0, lane]
            block.error[lane] = block.signal[lane] + future - block.before[0, lane]
        self.actor_credit.assign(block, self.actor, block.actor_slots, block.actor_shares)
        self.critic_credit.assign(block, self.critic, block.critic_slots, block.critic_shares)


def actor_critic(settings: ActorCriticSettings, plan: AgentSpec) -> ActorCritic:
    memory = plan.memory
    actor = plan.table("q", settings.mirror)
    critic = values_in(memory.floats("critic", plan.entries, 1), settings.mirror)
    memory.scratch("values", float, plan.actions)
    memory.scratch("before after", float, 1)
    memory.scratch("actor_slots critic_slots", int, plan.corners)
    memory.scratch("actor_shares critic_shares", float, plan.corners)
    memory.scratch("error", float)
    memory.scratch("streak", int)
    # An actor's rate of 1000 makes even a faint trace count, so these are kept long.
    cut = 1e-3 / max(settings.actor_rate, 1)
    decays = settings.actor_decay, settings.critic_decay
    return ActorCritic(
        actor,
        critic,
        credit(plan, "actor_trace", actor, decays[0], fades_after(decays[0], cut)),
        credit(plan, "critic_trace", critic, decays[1], fades_after(decays[1], cut)),
        settings.actor_rate * (1 - decays[0]) / 2,
        settings.critic_rate * (1 - decays[1]),
        float(settings.fading_rates),
        settings.discount,
    )
