"""From A, right ends the episode, and left leads to B. There, each gamble pays N(-0.1, 1)."""

from numpy.random import Generator

from poise.agents.agent import Traits
from poise.compile import Context, Memory, Vector
from poise.domains.finite.task import Tabulated
from poise.domains.problem.domain import Problem
from poise.envs.env import Env, Step, Wrapper
from poise.settings import Given, Json

NAME = "maximisation-bias"


def step(state: str, action: str, rng: Generator) -> tuple[str, float, bool]:
    """With the mean rewards, so that there is an exact model."""
    return "B", -0.1 * (state == "B"), action != "left"


def choices(state: str) -> list[str]:
    return ["left", "right"] if state == "A" else [f"gamble {number}" for number in range(10)]


class Noise(Wrapper):
    def step(self, state: Vector, action: int, now: Context) -> Step:
        there, reward, _, terminated, truncated = self.env.step(state, action, now)
        reward += now.normal(0) * state[0]
        return Step(there, reward, reward, terminated, truncated)


class Gambles(Tabulated):
    discount = 1.0

    def env(self, memory: Memory) -> Env:
        return Noise(super().env(memory))

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        return super().recipe(preset, traits, {"certain_outcomes": False, **given})

    def source(self) -> Json:
        return {"name": self.name, "built_in": NAME}


_means = Problem(step, start="A", actions=choices).task
maximisation_bias = Gambles(_means.outcomes, NAME, labels=_means.labels).limited(2)
