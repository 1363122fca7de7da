"""What the engine asks of a task: the part that starts and steps episodes."""

from typing import NamedTuple, Protocol

from poise.compile import Vector


class Moment(NamedTuple):
    luck: int  # 64 random bits
    row: int  # which seed's row of memory
    episode: int


class Outcome(NamedTuple):
    state: Vector
    reward: float  # the task's own, which scores and curves use
    signal: float  # what the learner is paid: the reward, unless an aid shapes it
    ended: bool
    cut: bool  # the task itself calls time, which is not an ending


class Dynamics(Protocol):
    def start(self, now: Moment) -> Vector: ...

    def step(self, state: Vector, action: int, now: Moment) -> Outcome: ...
