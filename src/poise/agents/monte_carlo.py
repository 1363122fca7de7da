"""Monte Carlo: when an episode is over, each of its steps learns its whole return."""

import numpy as np

from poise.agents.agent import AgentSpec, Change, Learner, Traits, Transition, changed, moves
from poise.agents.pseudocode import CORRECT, Lines, choice, episodes, returns, table
from poise.agents.settings import ValueSettings
from poise.agents.trajectory import Trajectory, trajectory
from poise.agents.value_agent import ValueAgent
from poise.compile import Context, Integers, pick
from poise.compile.numbers import signed, unsigned
from poise.features.features import Location
from poise.language import tr
from poise.settings import Given, Settings, setting

NAME = "monte-carlo"


class VisitSettings(Settings):
    first_visit: bool = setting(False, "learn only from an episode's first visit, not from each")


class MonteCarloSettings(VisitSettings, ValueSettings):
    pass


class MonteCarlo(ValueAgent):
    Settings, traits = MonteCarloSettings, Traits(on_policy=True, bootstraps=False)

    episode: Trajectory
    seen: Integers  # one more than the episode of each slot's last visit; or empty, for every visit

    @classmethod
    def memory(cls, settings: MonteCarloSettings, spec: AgentSpec) -> "MonteCarlo":
        seen = np.empty(0, np.int64)
        if settings.first_visit:
            spec.require_cells("first_visit")
            seen = spec.memory.integers("seen", spec.entries * spec.actions)
        episode = trajectory(spec, spec.episode_steps)
        return cls(settings.behaviour(spec), settings.discount, episode, seen)

    def update(self, step: Transition, now: Context) -> Change:
        age = min(signed(now.age), len(self.episode.rewards) - 1)
        self.episode.keep(self.behaviour.q, age, step)
        return changed(step.done and self.look_back(step, now, age))

    def look_back(self, last: Transition, now: Context, steps: int) -> bool:
        episode, q, moved = self.episode, self.behaviour.q, False
        # The next step stands in for what a time limit cut off.
        rest = self.behaviour.outlook(q.at(last.next_state), last.next_state, now, False)
        episode.add_up(steps, last.continues * pick(rest.values, rest.action), self.discount)
        for age in range(steps + 1):
            if self.counts(episode.slots[unsigned(age), 0], now):
                state, action = episode.pair(q, age, last.state)
                total = episode.rewards[unsigned(age)]
                moved |= self.learn(state, action, total, episode.ratio(age), now)
        return moved

    def counts(self, slot: int, now: Context) -> bool:
        if len(self.seen) == 0:
            return True
        first = self.seen[unsigned(slot)] != now.episode + 1
        self.seen[unsigned(slot)] = now.episode + 1
        return bool(first)

    def learn(self, state: Location, action: int, total: float, ratio: float, now: Context) -> bool:
        """From a return. Its ratio weighs it as in ordinary importance sampling."""
        value = self.behaviour.q.of(state, action)
        error = ratio * total - value
        self.behaviour.q.correct(self.behaviour.visit(state, action, error, now), error)
        return moves(error, value)


def pseudocode(settings: Given) -> Lines:
    skip = [tr("Skip it if $s, a$ came earlier in the episode")] * settings["first_visit"]
    update = returns(*skip, r"$\delta \leftarrow G - Q(s, a)$", CORRECT)
    return [table(settings), *episodes(choice(settings), finish=update)]


LEARNER = Learner.of(MonteCarlo, NAME, "Monte Carlo", "learns from whole episodes' returns")
