"""The learning loop. It lays an agent and an env, each written for one seed, over a block's lanes.

Each phase is a loop over the lanes. All but `learn` are arithmetic, which LLVM vectorises.
A phase is given only the parts that it needs, so that runs share more of the compiler's work.
"""

from typing import NamedTuple

from poise.agents.agent import Agent, Transition
from poise.agents.masks import Masking
from poise.compile import Context, Kernel, Switch, inline
from poise.compile.backend.intrinsics import prefer_wide_vectors
from poise.compile.memory import of_seed
from poise.compile.numbers import word
from poise.compile.tuples import column, set_column
from poise.compile.vectors import Vectors
from poise.engine.block import (
    OBSERVE,
    RESET,
    UPDATE,
    Block,
    context,
    draw,
    keep,
    lanes,
    lowest_lane,
    padded_lanes,
    reached,
)
from poise.engine.curves import Curves
from poise.envs.env import Env
from poise.features.features import Features

HERE, AHEAD = range(2)  # the shelves of a block's `values` and `next_values`


class Loop(NamedTuple):
    """Its parts are spread over the seeds."""

    env: Env
    features: Features
    agent: Agent
    foresight: Agent  # the agent again, if it foresees
    foresees: Switch
    vectors: Vectors
    masks: Masking
    curves: Curves
    patient: Switch  # it counts the steps that change no value
    looks_up: Switch  # the env reads its steps from a table, which no vector speeds up
    small: Switch  # that stays in the cache. Else a loop of its own lets the lanes wait together.


@Kernel
def advance(loop: Loop, block: Block, ticks: int, episodes: int) -> None:
    """Take so many steps in every lane, or fewer if a seed has settled or has so many episodes."""
    prefer_wide_vectors()
    env, features, agent, foresight, foresees, vectors, masks, curves, patient, looks_up, small = (
        loop
    )
    waiting = (1 << block.width) - 1  # a bit for each lane that must look at its state afresh
    for lane in padded_lanes(block):
        draw(block, lane)
    for _ in range(ticks):
        while waiting:
            lane, waiting = lowest_lane(block, waiting)
            begin(env, block, lane)
            observe(env, features, masks, block, lane)
            look(agent, vectors, block, lane)
        for lane in padded_lanes(block):
            act(agent, vectors, foresees, block, lane)
        for lane in padded_lanes(block):
            keep(block.entries, block.weights, lane, reached(block, lane))
        if small.on():
            for lane in lanes(block):
                move(env, block, lane)
                observe(env, features, masks, block, lane)
                take_in(agent, vectors, foresees, patient, block, lane)
        else:
            for lane in lanes(block) if looks_up.on() else padded_lanes(block):
                move(env, block, lane)
            for lane in padded_lanes(block):
                observe(env, features, masks, block, lane)
            for lane in lanes(block):
                take_in(agent, vectors, foresees, patient, block, lane)
        if foresees.on():
            for lane in padded_lanes(block):
                foresee(foresight, vectors, block, lane)
            for lane in lanes(block):
                learn(agent, vectors, patient, block, lane)
        if len(block.weights) > 1:  # read at once, blended values would wait for the writes
            for lane in lanes(block):
                look(agent, vectors, block, lane)
        waiting = count(block)
        if end_episodes(curves, block, waiting, episodes):
            break


@inline
def begin(env: Env, block: Block, lane: int) -> None:
    if block.age[lane] == 0:
        state = of_seed(env, block.row[lane]).reset(context(block, lane).branch(RESET))
        set_column(block.state, lane, state)
        block.episode_return[lane] = 0.0


@inline
def observe(env: Env, features: Features, masks: Masking, block: Block, lane: int) -> None:
    own, state = of_seed(env, block.row[lane]), column(block.state, lane)
    location = features.locate(own.observe(state, context(block, lane).branch(OBSERVE)))
    keep(block.next_entries, block.next_weights, lane, location)
    of_seed(masks, block.row[lane]).note(location[0][0], own, state)


@inline
def look(agent: Agent, vectors: Vectors, block: Block, lane: int) -> None:
    values = of_seed(agent, block.row[lane]).policy(reached(block, lane))
    of_seed(vectors, block.row[lane]).keep(block.values, HERE, lane, values)


@inline
def act(agent: Agent, vectors: Vectors, foresees: Switch, block: Block, lane: int) -> None:
    values = of_seed(vectors, block.row[lane]).kept(block.values, HERE, lane)
    here, now = reached(block, lane), context(block, lane)
    action = word(of_seed(agent, block.row[lane]).act(values, here, now))
    block.action[lane] = block.next_action[lane] if foresees.on() & (now.age > 0) else action


@inline
def move(env: Env, block: Block, lane: int) -> None:
    _, key, age, episode, progress = context(block, lane)
    now = Context(word(block.step_bits[lane]), key, age, episode, progress)
    state, action = column(block.state, lane), word(block.action[lane])
    step = of_seed(env, block.row[lane]).step(state, action, now)
    set_column(block.state, lane, step.state)
    block.reward[lane], block.shaped_reward[lane] = step.reward, step.shaped_reward
    block.continues[lane] = 0.0 if step.terminated else 1.0
    block.done[lane] = step.terminated | step.truncated


@inline
def take_in(
    agent: Agent, vectors: Vectors, foresees: Switch, patient: Switch, block: Block, lane: int
) -> None:
    if foresees.on():
        values = of_seed(agent, block.row[lane]).policy(reached(block, lane))
        of_seed(vectors, block.row[lane]).keep(block.next_values, AHEAD, lane, values)
    else:
        learn(agent, vectors, patient, block, lane)


@inline
def foresee(foresight: Agent, vectors: Vectors, block: Block, lane: int) -> None:
    agent, now = of_seed(foresight, block.row[lane]), context(block, lane).branch(UPDATE)
    values = of_seed(vectors, block.row[lane]).kept(block.next_values, AHEAD, lane)
    block.next_action[lane], block.worth[lane] = agent.foresee(values, reached(block, lane), now)


@inline
def learn(agent: Agent, vectors: Vectors, patient: Switch, block: Block, lane: int) -> None:
    step = Transition(
        (column(block.entries, lane), column(block.weights, lane)),
        of_seed(vectors, block.row[lane]).kept(block.values, HERE, lane),
        word(block.action[lane]),
        block.shaped_reward[lane],
        reached(block, lane),
        block.continues[lane],
        block.done[lane] != 0,
        word(block.next_action[lane]),
        block.worth[lane],
        1.0,
    )
    change = of_seed(agent, block.row[lane]).update(step, context(block, lane).branch(UPDATE))
    if len(block.weights) == 1:
        look(agent, vectors, block, lane)
    if patient.on():
        block.unchanged[lane] = (block.unchanged[lane] + 1) * (not change.moved)
    if len(block.row) == 1:
        _, value, next_value, gap, error, size = change
        set_column(block.change, lane, (value, next_value, gap, error, size))


@inline
def count(block: Block) -> int:
    """Count the step, and return a bit for each lane whose episode is over."""
    done = word(0)
    for lane in padded_lanes(block):
        block.episode_return[lane] += block.reward[lane]
    for lane in padded_lanes(block):
        block.age[lane] += 1
        block.clock[lane] += 1
        draw(block, lane)
        done = word(done | word(word(block.done[lane]) << word(lane)))
    return done & ((1 << int(block.width)) - 1)


@inline
def end_episodes(curves: Curves, block: Block, done: int, most: int) -> bool:
    """Record the episodes that are over, and say whether to stop."""
    stop = False
    while done:
        lane, done = lowest_lane(block, done)
        episode, length = block.episodes[lane], block.age[lane]
        of_seed(curves, block.row[lane]).record(
            episode, block.episode_return[lane], length, 1 - block.continues[lane]
        )
        block.episodes[lane], block.age[lane], block.length[lane] = episode + 1, 0, length
        block.spent[lane] = block.spent_steps[lane] + (episode + 1) * block.episode_share
        stop |= (episode + 1 >= most) | (block.unchanged[lane] >= block.patience)
    return stop
