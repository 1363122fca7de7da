"""UCBVI (Azar, Osband and Munos, 2017): plan with a bonus for doubt, of Hoeffding's kind."""

from math import inf, sqrt

from poise.agents.agent import AgentSpec, Learner
from poise.agents.episodic import Episodic, EpisodicSettings, episodic
from poise.agents.pseudocode import Lines, induction
from poise.compile import Context
from poise.language import tr
from poise.settings import Given, setting


class UcbviSettings(EpisodicSettings):
    bonus: float = setting(
        1.0, "times the largest return, over the root of the tries", ge=0, le=1e6
    )


class Ucbvi(Episodic):
    Settings = UcbviSettings

    bonus: float

    @classmethod
    def memory(cls, settings: UcbviSettings, spec: AgentSpec) -> "Ucbvi":
        return cls(**episodic(settings, spec), bonus=settings.bonus)

    def imagine(self, slot: int, now: Context) -> None:
        tries = self.model.tries(slot)
        bonus = self.bonus * self.cap(len(self.plan)) / sqrt(tries) if tries else inf
        self.imagined.rewards[slot] += bonus

    def cap(self, steps: int) -> float:
        return self.bound * steps


def pseudocode(settings: Given) -> Lines:
    return induction(
        tr(
            "Take the model's task, with {bonus} on each reward; $B$ bounds the return",
            bonus=r"$c\,B / \sqrt{N(s, a)}$",
        )
    )


LEARNER = Learner.of(Ucbvi, "ucbvi", "UCBVI", "plans each episode with optimism")
