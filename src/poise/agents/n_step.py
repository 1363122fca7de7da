"""n-step returns (Sutton and Barto, 2018, chapter 7), for any one-step learner."""

from poise.agents.agent import Agent, AgentSpec, AgentWrapper, Change, Transition, changed
from poise.agents.trajectory import Trajectory, trajectory
from poise.agents.value_agent import ValueAgent
from poise.compile import Context, put
from poise.compile.numbers import signed, unsigned
from poise.settings import Settings, setting


def n_steps_setting(default: int = 1, needs: str = "") -> int:
    return setting(default, "the rewards in a target, before a value", needs=needs, ge=1, le=10**6)


class Bootstrapping(ValueAgent):
    """A learner whose target has one reward, and then the worth of the next state."""

    def worth(self, step: Transition, now: Context) -> float:
        raise NotImplementedError

    def learn(self, step: Transition, worth: float, now: Context) -> Change:
        raise NotImplementedError

    def onward(self, step: Transition, worth: float, now: Context) -> float:
        """What a step's own state is worth to the step before it, given all that followed."""
        raise NotImplementedError

    def update(self, step: Transition, now: Context) -> Change:
        return self.learn(step, self.worth(step, now), now)


class NStep(AgentWrapper):
    agent: Bootstrapping
    window: Trajectory  # a ring of n steps

    def update(self, step: Transition, now: Context) -> Change:
        agent, size, age = self.agent, len(self.window.rewards), signed(now.age)
        newest, moved = age % size, False
        self.window.keep(agent.behaviour.q, newest, step)
        rest = step.continues * agent.worth(step, now)
        # The step that is n - 1 old is due, and when the episode is over, so are all since.
        for later in range(min(age, size - 1), -1 if step.done else size - 2, -1):
            worth, place = rest, newest
            for _ in range(later):
                worth = agent.onward(self.recalled(place, step), worth, now)
                place = (place or size) - 1
            moved |= agent.learn(self.recalled(place, step), worth, now).moved
        return changed(moved)

    def recalled(self, place: int, latest: Transition) -> Transition:
        window = self.window
        state, action = window.pair(self.agent.behaviour.q, place, latest.state)
        q, reward = self.agent.behaviour.q, window.rewards[unsigned(place)]
        values = put(q.at(state), action, q.of(state, action))  # even if a later mask forbids it
        return Transition(
            state, values, action, reward, state, 1.0, False, 0, 0.0, window.ratio(place)
        )


def waiting(agent: Bootstrapping, settings: Settings, spec: AgentSpec) -> Agent:
    if (n_steps := settings.in_force().get("n_steps", 1)) == 1:
        return agent
    return NStep(agent, trajectory(spec, min(n_steps, spec.episode_steps)))
