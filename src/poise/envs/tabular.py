"""A finite task as a table of outcomes, with a row for each slot: `state * actions + action`."""

from typing import NamedTuple

import numpy as np

from poise.compile import Array, Context, Floats, Integers, Vector, inline
from poise.compile.numbers import unsigned
from poise.envs.alias import Alias, alias_of
from poise.envs.env import Env, Step, Wrapper
from poise.errors import PoiseError

WIDEST, MOST_COPIES = 10, 10**6
OUTCOME = [("reward", float), ("target", np.uint32), ("ending", np.uint32)]
SLACK = 1e-6  # by which chances may miss a sum of 1


class Outcomes(NamedTuple):
    """Everything that can happen, each with its own reward and ending.

    An illegal action has one outcome: an ending that pays -inf.
    """

    first: Integers
    targets: Integers
    chances: Floats
    rewards: Floats
    endings: Integers  # 1 where the episode ends, and else 0
    starts: Floats

    def checked(self) -> "Outcomes":
        """Compiled code trusts these arrays, wherever they came from."""
        kinds = (int, int, float, float, int, float)
        own = Outcomes(
            *(np.ascontiguousarray(a, kind) for a, kind in zip(self, kinds, strict=True))
        )
        sizes, states = np.diff(own.first.ravel()), own.starts.size
        fits = (
            all(array.ndim == 1 and array.size for array in own)
            and {len(array) for array in own[1:-1]} == {own.first[-1]}
            and own.first[0] == 0
            and len(sizes) % states == 0
            and (sizes > 0).all()
            and ((own.targets >= 0) & (own.targets < states)).all()
        )
        if not fits:
            raise PoiseError("the table of outcomes does not hold together")
        illegal = own.rewards == -np.inf
        lone = (sizes == 1).repeat(sizes) & (own.endings > 0)
        if not (np.isfinite(own.rewards) | illegal & lone).all():
            raise PoiseError("a reward is not a finite number")
        for state in np.flatnonzero(illegal[own.first[:-1]].reshape(states, -1).all(axis=1))[:1]:
            raise PoiseError(f"state {state} has no legal action")
        with np.errstate(all="ignore"):  # a damaged file may hold any number
            sums = np.append(np.add.reduceat(own.chances, own.first[:-1]), own.starts.sum())
        if not ((abs(sums - 1) < SLACK).all() and min(own.chances.min(), own.starts.min()) >= 0):
            raise PoiseError(
                "the chances of the starts, and of each action's outcomes, must sum to 1"
            )
        return own

    def general_sampler(self) -> "TransitionSampler":
        starts = np.flatnonzero(self.starts)
        openings = alias_of(np.array([0, len(starts)]), self.starts[starts])
        actions = (len(self.first) - 1) // len(self.starts)
        packed = np.rec.fromarrays((self.rewards, self.targets, self.endings), OUTCOME)
        return TransitionSampler(
            packed, alias_of(self.first, self.chances), actions, starts, openings
        )

    def sampler(self) -> Env:
        sampler = self.general_sampler()
        packed, actions = sampler.outcomes, sampler.actions
        for width in range(1, WIDEST + 1):  # most tables' chances are thirds, tenths or the like
            copies = np.rint(self.chances * width).astype(int)
            if copies.sum() > MOST_COPIES:
                break
            if np.allclose(copies, self.chances * width, 0, 1e-12):
                return EvenSampler(sampler, packed.repeat(copies), width, actions * width)
        return sampler


class TransitionSampler(Env):
    outcomes: Array  # of OUTCOME, so that one is read from one place
    odds: Alias
    actions: int
    starts: Integers
    openings: Alias

    def reset(self, now: Context) -> Vector:
        return (self.starts[self.openings.drawn(0, now.bits)],)

    def step(self, state: Vector, action: int, now: Context) -> Step:
        return _step(
            self.outcomes[self.odds.drawn(int(state[0]) * self.actions + action, now.bits)]
        )


class EvenSampler(Wrapper):
    """The same with one look-up, in a table where each slot has `width` equally likely outcomes."""

    outcomes: Array
    width: int
    stride: int  # from one state's outcomes to the next's

    def step(self, state: Vector, action: int, now: Context) -> Step:
        first = int(state[0]) * self.stride + now.below(self.width, 0)
        return _step(self.outcomes[unsigned(first + action * self.width)])


@inline
def _step(drawn: np.record) -> Step:
    return Step((int(drawn.target),), drawn.reward, drawn.reward, drawn.ending != 0, False)
