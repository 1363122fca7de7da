"""What learners of a softmax policy share. The table `q` holds each action's preference."""

from poise.agents.agent import Agent, AgentSettings
from poise.agents.exploration import sample, softmax
from poise.agents.values import Values
from poise.compile import Context, Vector
from poise.features.features import Location
from poise.settings import setting


class GradientSettings(AgentSettings):
    step_size: float = setting(0.1, "of the preferences", gt=0, le=1e6)
    baseline: bool = setting(True, "judge an action against what its state usually brings")


class PolicyGradient(Agent):
    preferences: Values
    step_size: float

    def policy(self, state: Location) -> Vector:
        return self.preferences.at(state)

    def act(self, values: Vector, state: Location, now: Context) -> int:
        return sample(softmax(values, 1.0, self.preferences.vectors.fresh()), now)

    def ascend(self, state: Location, taken: int, advantage: float) -> None:
        """A step along the gradient of the log of the taken action's chance."""
        chances = softmax(self.policy(state), 1.0, self.preferences.vectors.fresh())
        for action in range(len(chances)):
            slope = (action == taken) - chances[action]
            self.preferences.add(state, action, self.step_size * advantage * slope)
