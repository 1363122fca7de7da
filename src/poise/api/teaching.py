"""Learning in slow motion. The tables come out exactly as they do at full speed."""

from collections.abc import Iterator
from typing import NamedTuple

from poise.agents.agent import Change
from poise.api.registry import METHODS
from poise.api.run import Run
from poise.engine.process import Stepper, finish
from poise.errors import PoiseError


class Episode(NamedTuple):
    """One training episode, as `episodes` yields it."""

    number: int  # from 1
    steps: int  # its length
    reward: float  # its return
    ended: bool  # at a goal or in a fall, and not cut off


class Update(NamedTuple):
    """The numbers of one update, as `updates` yields them."""

    episode: int  # from 1
    step: int  # within the episode
    entry: int  # the table entry that the step left; on a grid, the nearest
    action: int  # its number
    next_entry: int  # the entry that the step reached
    reward: float  # as the learner is paid
    value: float  # the action's value before the update
    next_value: float  # what the rule takes the next state to be worth
    shortfall: float  # how far that value is below the best action's
    error: float  # the target less the value
    step_size: float  # in this update
    new_value: float  # the entry's value after the update
    ended: bool  # whether the step reached a terminal state
    last: bool  # whether the episode is over, which a time limit also causes


def episodes(run: Run, index: int = 0) -> Iterator[Episode]:
    """Train one seed of a prepared run, and yield each episode as it ends."""
    run.require()
    stepper = run.process.stepper(run.row(index))
    while not stepper.done:
        finish(stepper, int(run.episodes[index]) + 1)
        if (block := stepper.block).age[0] == 0:
            gain, ended = float(block.episode_return[0]), not block.continues[0]
            yield Episode(int(block.episodes[0]), int(block.length[0]), gain, ended)


def updates(run: Run, index: int = 0) -> Iterator[Update]:
    """Train one seed of a prepared run, and yield each update with its numbers."""
    run.require()
    stepper = run.process.stepper(run.row(index))
    while not stepper.done:
        yield next_update(run, stepper)


def next_update(run: Run, stepper: Stepper) -> Update:
    if not run.setup.method.target:
        showing = ", ".join(name for name, method in METHODS.items() if method.target)
        raise PoiseError(f"{run.setup.method.name} has no single update to show: use {showing}")
    if run.settings.get("n_steps", 1) > 1:
        raise PoiseError("an n-step learner has no single update to show: use n_steps=1")
    stepper.advance(1)
    block = stepper.block
    entry, action = int(block.entries[block.weights.argmax(), 0]), int(block.action[0])
    last, change = bool(block.done[0]), Change(True, *block.change[:, 0].tolist())
    return Update(
        episode=int(block.episodes[0]) + (not last),
        step=int((block.length if last else block.age)[0]),
        entry=entry,
        action=action,
        next_entry=int(block.next_entries[block.next_weights.argmax(), 0]),
        reward=float(block.shaped_reward[0]),
        value=change.value,
        next_value=change.next_value + 0.0,
        shortfall=change.action_gap,
        error=change.error,
        step_size=change.step_size,
        new_value=float(run.q[block.row[0], entry, action]),
        ended=not block.continues[0],
        last=last,
    )


def arithmetic(run: Run, update: Update) -> str:
    """The update rule, with this step's numbers in it."""
    given, old, future = run.setup.settings, _number(update.value), _number(update.next_value)
    error = f"{_number(update.reward)} + {given['discount']:g} * {future} - {old}"
    if given["advantage"]:
        error += f" - {given['advantage']:g} * {_number(update.shortfall)}"
    if given["trace_decay"] or run.process.job.spec.corners > 1:  # it reaches many entries
        return f"error = {error} = {update.error:.6g}, spread with step size {update.step_size:.4g}"
    return f"Q = {old} + {update.step_size:.4g} * ({error}) = {update.new_value:.6g}"


def _number(value: float) -> str:
    return f"({value:.6g})" if value < 0 else f"{value + 0:.6g}"
