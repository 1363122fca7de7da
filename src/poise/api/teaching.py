"""Learning in slow motion. The tables come out exactly as they do at full speed."""

from collections.abc import Iterator
from typing import NamedTuple

from poise.agents.temporal_difference import TemporalDifference
from poise.api.run import Run
from poise.engine.training import Stepper
from poise.errors import PoiseError


class Episode(NamedTuple):
    number: int  # from 1
    steps: int
    reward: float
    ended: bool  # at a goal or in a fall, and not cut off


class Update(NamedTuple):
    episode: int
    step: int  # within the episode
    entry: int  # the table entry that the step left; on a grid, the nearest
    action: int
    next_entry: int
    reward: float  # as the learner is paid
    value: float  # of the action, before the update
    next_value: float  # what the rule takes the next state to be worth
    shortfall: float  # of the action's value from the best
    error: float
    step_size: float
    new_value: float  # the entry's, after the update
    ended: bool
    last: bool  # of its episode


def episodes(run: Run, index: int = 0) -> Iterator[Episode]:
    """Train one seed of a prepared run, and yield each episode as it ends."""
    run.require()
    stepper = run.training.stepper(run.row(index))
    while not stepper.done:
        stepper.finish(int(run.episodes[index]) + 1)
        block = stepper.block
        if block["age"][0] == 0:
            number, steps, gain, ended = (block[name][0].item() for name in _EPISODE)
            yield Episode(number, steps, gain, bool(ended))


_EPISODE = "episodes", "length", "gain", "ended"


def updates(run: Run, index: int = 0) -> Iterator[Update]:
    """Train one seed of a prepared run, and yield each update with its numbers."""
    run.require()
    stepper = run.training.stepper(run.row(index))
    while not stepper.done:
        yield next_update(run, stepper)


def next_update(run: Run, stepper: Stepper) -> Update:
    if not isinstance(run.training.agent, TemporalDifference):
        raise PoiseError(
            f"{run.setup.algo} has no single update to show: use q-learning or a sarsa"
        )
    stepper.step()
    lane = {name: stepper.block[name][..., 0] for name in run.training.memory.fields}
    entry, action = divmod(int(lane["slots"][lane["shares"].argmax()]), run.q.shape[2])
    last = bool(lane["age"] == 0)
    return Update(
        episode=int(lane["episodes"]) + (not last),
        step=int(lane["length" if last else "age"]),
        entry=entry,
        action=action,
        next_entry=int(lane["entries"][lane["weights"].argmax()]),
        reward=float(lane["signal"]),
        value=float(lane["value"]),
        next_value=float(lane["worth"]),
        shortfall=float(lane["shortfall"]),
        error=float(lane["error"]),
        step_size=float(lane["shares"].sum()),
        new_value=float(run.q[lane["row"], entry, action]),
        ended=bool(lane["ended"]),
        last=last,
    )


def arithmetic(run: Run, update: Update) -> str:
    """The update rule, with this step's numbers in it."""
    learner, old = run.setup.learner, _number(update.value)
    error = (
        f"{_number(update.reward)} + {learner.discount:g} * {_number(update.next_value)} - {old}"
    )
    if learner.advantage:
        error += f" - {learner.advantage:g} * {_number(update.shortfall)}"
    if learner.trace_decay or run.setup.corners > 1:  # the error reaches many entries
        return f"error = {error} = {update.error:.6g}, spread with step size {update.step_size:.4g}"
    return f"Q = {old} + {update.step_size:.4g} * ({error}) = {update.new_value:.6g}"


def _number(value: float) -> str:
    return f"({value:.6g})" if value < 0 else f"{value + 0:.6g}"
