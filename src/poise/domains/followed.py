"""The task of prediction: another task, together with the policy that acts in it."""

from bisect import bisect
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from poise.agents.agent import Traits
from poise.compile import Floats, Integers, Memory, Vector
from poise.compile.callback import callback
from poise.domains.finite.walk import place
from poise.domains.policies import PolicyLike, asking, chances_of, is_random
from poise.domains.remote import MASK
from poise.domains.task import Facts, Task
from poise.envs.alias import alias_of
from poise.envs.env import Env
from poise.envs.following import RATIO, FollowingFunction, FollowingTable
from poise.envs.wrappers import StartsAmong
from poise.errors import PoiseError
from poise.features.settings import TableSettings
from poise.recipes.prediction import prediction_recipe
from poise.settings import Given, Json, Settings, setting


class FollowedAids(Settings):
    random_starts: bool = setting(False, "start episodes in any state", aid=True)


class Followed(Task):
    """`behaviour` acts, if it is given, and steps are weighed towards the `target`."""

    Aids, actions = FollowedAids, (0,)
    aids: FollowedAids

    def __init__(
        self, task: Task, target: PolicyLike, behaviour: PolicyLike | None, starts: Sequence[object]
    ) -> None:
        super().__init__(max_steps=task.max_steps)
        self.task, self.name, self.basis = task, task.name, task.basis
        self.target, self.behaviour = target, behaviour
        if task.model is None and starts:
            raise PoiseError(f"starts needs an exact model, and {task.name} has none")
        self.starts = np.array([task.state(state)[0] for state in starts], int)
        for row in np.intersect1d(self.starts, task.unused)[:1].tolist():
            raise PoiseError(
                f"no episode can start in {task.entry_name(row)}: no action is taken there"
            )
        if task.model:
            self.chances = chances_of(task, target)
            self.acting = self.chances if behaviour is None else chances_of(task, behaviour)
            self.ratios = np.ones(self.chances.shape)
            for row in task.model.live.tolist() if behaviour is not None else ():
                self.ratios[row] = self._ratios((row,), self.chances[row], self.acting[row])

    def _ratios(self, state: Vector, target: Floats, acting: Floats) -> Floats:
        for action in np.flatnonzero((target > 0) & (acting == 0))[:1].tolist():
            where = place(self.task.observation(state), self.task.action(action))
            raise PoiseError(f"the policy takes {where}, and the behaviour never does")
        return target / np.where(acting > 0, acting, 1)

    def declare(self) -> Facts:
        serial, off_policy = self.task.model is None, self.behaviour is not None
        return self.task.facts._replace(serial=serial, masked=False, off_policy=off_policy)

    @property
    def unused(self) -> Integers:
        return self.task.unused

    def take_up(self, memory: Memory) -> None:
        self.task.take_up(memory)

    def recipe(self, preset: str, traits: Traits, given: Given) -> Json:
        own, finite = self.task.recipe(preset, Traits(), {}), self.task.model
        layout = {name: own[name] for name in own.keys() & TableSettings.model_fields.keys()}
        if finite is None:
            if given.get("random_starts"):
                raise PoiseError(f"random_starts needs an exact model, and {self.name} has none")
            settings = prediction_recipe(preset, traits, 0, False, 1.0, given)
            blended = given.get("table", layout.get("table", "cells")) != "cells"
            return layout | settings | ({"first_visit": False} if blended else {})
        if len(self.starts) and given.get("random_starts"):
            raise PoiseError("give either starts or random_starts, not both")
        endless = not finite.problem.ends[finite.live].any()
        sizes = len(finite.live), endless, float(self.ratios.max())
        settings = prediction_recipe(preset, traits, *sizes, given)
        if len(self.starts):
            settings |= {"random_starts": False, "episode_steps": None}
        return settings

    def env(self, memory: Memory) -> Env:
        ratio, task = memory.floats(RATIO), self.task
        if task.model is None:
            return self._by_function(memory, ratio)
        first = np.arange(0, self.acting.size + 1, len(task.actions))
        acting = self.acting / self.acting.sum(axis=1, keepdims=True)
        odds = alias_of(first, acting.ravel())
        env = FollowingTable(task.outcomes.general_sampler(), ratio, odds, self.ratios.ravel())
        anywhere = self.aids.random_starts or len(self.starts)
        starts = self.starts if len(self.starts) else task.model.live
        return StartsAmong(env, starts, 0, 0.0 if anywhere else 1.0)

    def _by_function(self, memory: Memory, ratio: Floats) -> Env:
        task, state, answer = self.task, np.zeros(len(self.origin)), np.zeros(2)
        policies = self.target, self.target if self.behaviour is None else self.behaviour
        asks = [asking(task, policy) for policy in policies]

        def odds(here: Vector, mask: Vector) -> tuple[list[float], list[float]]:
            seen, legal, found = task.observation(here), np.array(mask or 1.0), list[Floats]()
            for policy, ask in zip(policies[: 1 + self.facts.off_policy], asks, strict=False):
                found.append(ask(seen) * (legal if is_random(policy) else 1))
                for action in np.flatnonzero(found[-1] * (1 - legal))[:1].tolist():
                    where = place(seen, task.action(action))
                    raise PoiseError(f"the policy takes {where}, where that is illegal")
                found[-1] /= found[-1].sum()
            return list(accumulate(found[-1])), self._ratios(here, found[0], found[-1]).tolist()

        known = cache(odds) if task.facts.states else odds

        def call(row: int, bits: int) -> None:
            mask = tuple(memory.arrays[MASK][row].tolist()) if task.facts.masked else ()
            sums, ratios = known(tuple(state.tolist()), mask)
            action = bisect(sums, bits / 2**32 * sums[-1])
            answer[:] = action, ratios[action]

        return FollowingFunction(
            task.env(memory), ratio, callback(call), memory.rows(), state, answer
        )
