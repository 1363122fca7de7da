"""The learning loop. A block of seeds moves through it in step, one seed to a lane."""

from typing import Any, NamedTuple, Protocol

from numba.cpython.unsafe.numbers import trailing_zeros

from poise.compile import Block, Kernel, column, inline, part, set_column
from poise.compile.block import padded_lanes
from poise.compile.numbers import real
from poise.compile.random import ACT, START, draw, stirred
from poise.engine.curves import Curves
from poise.envs.env import Dynamics, Moment
from poise.features.features import Table


class Agent(Protocol):
    def act(self, block: Block) -> None:
        """Set each lane's `action`, given its `entries`, `weights` and `luck`."""

    def learn(self, block: Block) -> None:
        """Learn from `signal` and `ended`. The entries and weights are now the next state's.

        A change to any value sets `quiet` to 0.
        """


@part
class Limits(NamedTuple):
    """When an episode is cut off, and when a seed is done. The methods take numbers or arrays."""

    episode_steps: int
    steps: int
    episodes: int
    patience: int  # steps in a row that change no value

    def spent(self, steps: Any, episodes: Any) -> Any:
        """The share of the budget. One of the two limits is out of reach, and adds nothing."""
        return real(steps) * (1 / self.steps) + real(episodes) * (1 / self.episodes)

    def reached(self, steps: Any, episodes: Any, age: Any, quiet: Any) -> Any:
        settled = (quiet >= self.patience) & (age == 0)
        return (steps >= self.steps) | (episodes >= self.episodes) | settled


@Kernel
def advance(
    dynamics: Dynamics,
    table: Table,
    agent: Agent,
    limits: Limits,
    curves: Curves,
    block: Block,
    ticks: int,
    pause: int,
) -> None:
    """Take so many steps in every lane, or fewer if a seed is done or has `pause` episodes."""
    waiting = (1 << block.width) - 1  # a bit for each lane that must look at its state afresh
    for _ in range(ticks):
        begin_episodes(dynamics, table, limits, block, waiting)
        agent.act(block)
        waiting = move(dynamics, table, limits, block)
        agent.learn(block)
        if end_episodes(limits, curves, block, waiting, pause):
            break


@inline
def begin_episodes(
    dynamics: Dynamics, table: Table, limits: Limits, block: Block, waiting: int
) -> None:
    while waiting:
        lane, waiting = lowest_lane(block, waiting)
        if block.age[lane] == 0:
            luck = draw(block.key[lane], block.steps[lane], START)
            set_column(block.state, lane, dynamics.start(moment(block, lane, luck)))
            block.gain[lane] = 0.0
        observe(table, limits, block, lane)


@inline
def move(dynamics: Dynamics, table: Table, limits: Limits, block: Block) -> int:
    """Step every lane, and return a bit for each whose episode is over."""
    for lane in padded_lanes(block):
        now = moment(block, lane, stirred(block.luck[lane]))
        outcome = dynamics.step(column(block.state, lane), block.action[lane], now)
        set_column(block.state, lane, outcome.state)
        block.reward[lane], block.signal[lane] = outcome.reward, outcome.signal
        block.ended[lane], block.over[lane] = outcome.ended, outcome.ended | outcome.cut
    over = 0
    for lane in padded_lanes(block):  # apart, so that it vectorises even if the task does not
        block.gain[lane] += block.reward[lane]
        block.age[lane] += 1
        block.steps[lane] += 1
        block.quiet[lane] += 1
        block.over[lane] |= block.age[lane] >= limits.episode_steps
        over |= block.over[lane] << lane
    for lane in padded_lanes(block):
        observe(table, limits, block, lane)
    return over & ((1 << int(block.width)) - 1)


@inline
def end_episodes(limits: Limits, curves: Curves, block: Block, over: int, pause: int) -> bool:
    """Record the episodes that are over, and say whether to stop."""
    done = False
    while over:
        lane, over = lowest_lane(block, over)
        episode, length = block.episodes[lane], block.age[lane]
        curves.record(block.row[lane], episode, block.gain[lane], length, block.ended[lane])
        block.episodes[lane], block.age[lane], block.length[lane] = episode + 1, 0, length
        done |= limits.reached(block.steps[lane], episode + 1, 0, block.quiet[lane])
        done |= episode + 1 >= pause
    return done


@inline
def lowest_lane(block: Block, bits: int) -> tuple[int, int]:
    """The lane of the lowest bit, and the other bits."""
    return (0, 0) if len(block.row) == 1 else (trailing_zeros(bits), bits & (bits - 1))


@inline
def observe(table: Table, limits: Limits, block: Block, lane: int) -> None:
    entries, weights = table.locate(column(block.state, lane))
    set_column(block.entries, lane, entries)
    set_column(block.weights, lane, weights)
    block.progress[lane] = limits.spent(block.steps[lane], block.episodes[lane])
    block.luck[lane] = draw(block.key[lane], block.steps[lane], ACT)


@inline
def moment(block: Block, lane: int, luck: int) -> Moment:
    return Moment(luck, block.row[lane], block.episodes[lane])
