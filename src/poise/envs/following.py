"""A task in which a given policy acts, so that one action is left: to go on."""

from collections.abc import Callable

from poise.compile import Context, Floats, Integers, Vector
from poise.compile.numbers import signed, unsigned
from poise.envs.alias import Alias
from poise.envs.env import Step, Wrapper

RATIO = "ratio"


class Following(Wrapper):
    ratio: Floats  # of the latest action's chances under the target and behaviour policies

    def step(self, state: Vector, action: int, now: Context) -> Step:
        return self.env.step(state, self.choose(state, now), now.branch(1))

    def choose(self, state: Vector, now: Context) -> int:
        raise NotImplementedError


class FollowingTable(Following):
    odds: Alias  # a row for each state
    ratios: Floats  # of each slot

    def choose(self, state: Vector, now: Context) -> int:
        slot = self.odds.drawn(int(state[0]), now.bits)
        self.ratio[0] = self.ratios[slot]
        return signed(slot) - int(self.odds.first[unsigned(state[0])])


class FollowingFunction(Following):
    call: Callable[[int, int], None]  # (row, random bits), which reads `state` and fills `answer`
    row: Integers
    state: Floats
    answer: Floats  # the action and its ratio

    def choose(self, state: Vector, now: Context) -> int:
        for axis in range(len(state)):
            self.state[axis] = state[axis]
        self.call(self.row[0], signed(now.bits))
        self.ratio[0] = self.answer[1]
        return int(self.answer[0])
