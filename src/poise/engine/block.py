"""A block: a NumPy record with a row for each quantity and a column, or lane, for each seed.

Its rows lie at fixed distances, which lets LLVM prove that a loop over lanes can vectorise.
"""

from types import SimpleNamespace
from typing import Protocol, cast

import numpy as np

from poise.agents.agent import Change
from poise.compile import Array, Context, Floats, Integers, inline
from poise.compile.memory import aligned
from poise.compile.numbers import lowest_bit, word
from poise.compile.random import step_bits
from poise.compile.tuples import column, set_column
from poise.features.features import Location

RESET, STEP, OBSERVE, UPDATE = range(-4, 0)  # each has draws of its own, and `act` has the rest


class Block(Protocol):
    width: int  # the lanes in use
    step_share: float  # of the budget
    episode_share: float
    patience: int  # steps in a row that change no value
    row: Array  # of the seed's memory
    key: Array  # the two halves of this epoch's key
    salt: Array
    clock: Array  # the steps of this epoch
    bits: Array
    step_bits: Array  # the env's
    spent_steps: Floats  # the share of the budget that earlier epochs' steps took
    spent: Floats  # and with that of the episodes
    episodes: Integers
    age: Array
    unchanged: Integers  # steps since a value last changed
    episode_return: Floats
    state: Array  # axes x lanes
    entries: Array  # corners x lanes, before the step
    weights: Floats
    next_entries: Array  # and after it
    next_weights: Floats
    values: Floats  # actions x lanes
    action: Array
    next_values: Floats  # these three are for an agent that foresees
    next_action: Array
    worth: Floats
    reward: Floats
    shaped_reward: Floats
    continues: Floats
    done: Array
    length: Integers  # of the latest episode
    change: Floats  # the numbers of the latest update's `Change`, in a block of one


def new_block(capacity: int, state: Array, corners: int, actions: int) -> Block:
    """`state` is an example of one."""
    words = np.uint32
    kinds: dict[str, tuple[type, tuple[int, ...]]] = {
        **dict.fromkeys(
            ("spent", "spent_steps", "episode_return", "reward", "shaped_reward", "continues"),
            (float, ()),
        ),
        **dict.fromkeys(("episodes", "unchanged", "length"), (np.int64, ())),
        **dict.fromkeys(("weights", "next_weights"), (float, (corners,))),
        **dict.fromkeys(("values", "next_values"), (float, (actions,))),
        "worth": (float, ()),
        "next_action": (words, ()),
        "change": (float, (len(Change._fields) - 1,)),
        "state": (float if state.dtype == float else words, state.shape),
        # LLVM gives up on a loop that writes many rows of unlike sizes.
        **dict.fromkeys(
            ("entries", "next_entries"), (words if corners == 1 else np.int64, (corners,))
        ),
        **dict.fromkeys(
            ("row", "key", "salt", "bits", "step_bits", "age", "action", "done"), (words, ())
        ),
        "clock": (np.int32, ()),
    }
    fields = [(name, kind, (*shape, capacity)) for name, (kind, shape) in kinds.items()]
    shared = {"width": np.int64, "patience": np.int64, "step_share": float, "episode_share": float}
    layout = np.dtype([*fields, *shared.items()], align=True)
    block = cast(Block, aligned(layout.itemsize).view((np.record, layout))[0])
    block.weights[:] = block.next_weights[:] = 1
    return block


def unpacked(block: Block) -> Block:
    """The same rows as plain attributes, which Python reads far faster than a record's fields."""
    names = cast(np.record, block).dtype.names or ()
    return cast(Block, SimpleNamespace(**{name: getattr(block, name) for name in names}))


@inline
def lanes(block: Block) -> range:
    """The lanes in use. Keep inner loops in helpers: LLVM peels a lane off a nested loop."""
    capacity = len(block.row)  # known when compiling, so a block of one has no loops at all
    return range(1 if capacity == 1 else min(block.width, capacity))


@inline
def padded_lanes(block: Block) -> range:
    """Those, and any idle ones. With their number known, vectors need no remainder loop."""
    return range(len(block.row))


@inline
def lowest_lane(block: Block, bits: int) -> tuple[int, int]:
    """The lane of the lowest bit, and the other bits."""
    return (0, 0) if len(block.row) == 1 else (lowest_bit(bits), bits & (bits - 1))


@inline
def reached(block: Block, lane: int) -> Location:
    return column(block.next_entries, lane), column(block.next_weights, lane)


@inline
def keep(entries: Array, weights: Array, lane: int, location: Location) -> None:
    set_column(entries, lane, location[0])
    if len(weights) > 1:  # a lone weight stays 1
        set_column(weights, lane, location[1])


@inline
def draw(block: Block, lane: int) -> None:
    key, salt = word(block.key[lane]), word(block.salt[lane])
    block.bits[lane] = step_bits(key, salt, word(block.clock[lane]))
    block.step_bits[lane] = context(block, lane).draw(STEP)


@inline
def context(block: Block, lane: int) -> Context:
    """The compiler drops whatever of it is not read."""
    progress = block.spent[lane] + block.clock[lane] * block.step_share
    bits, key = word(block.bits[lane]), word(block.key[lane])
    return Context(bits, key, word(block.age[lane]), block.episodes[lane], progress)
