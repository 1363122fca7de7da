"""Greedy episodes under the task's own rewards, starts and step limit."""

from typing import Any, NamedTuple

import numpy as np

from poise.compiled import Floats, Kernel, Memory
from poise.compiled.random import MOVE, START, draw, split
from poise.engine.workers import share_out
from poise.evaluation.policy import Greedy
from poise.tasks.dynamics import Dynamics, Moment
from poise.tasks.task import Task

EPISODES = 100
EXAM = 1  # every seed meets the same episodes, from a stream that no training uses


class Score(NamedTuple):
    """Means over episodes."""

    returns: float
    length: float
    success: float

    def as_dict(self) -> dict[str, float]:
        return {"return": self.returns, "length": self.length, "success": self.success}


@Kernel
def play(
    dynamics: Dynamics, policy: Greedy, episode: int, limit: int, trail: Floats
) -> tuple[float, int, bool]:
    """One episode's return and length, and whether it ended. `trail` keeps the states that fit."""
    key = split(EXAM, episode)
    state = dynamics.start(Moment(draw(key, 0, START), policy.row, episode))
    gain, ended = 0.0, False
    for step in range(limit + 1):
        if step < len(trail):
            for axis in range(len(state)):
                trail[step, axis] = state[axis]
        if ended or step == limit:
            break
        now = Moment(draw(key, step, MOVE), policy.row, episode)
        state, reward, _, ended = dynamics.step(state, policy.action(state), now)
        gain += reward
    return gain, step, ended


def score(task: Task, coaching: Any, policies: list[Greedy]) -> list[Score]:
    dynamics, nowhere = task.dynamics(Memory(len(policies)), coaching), np.empty((0, 0))
    compiled, limit = play.compiled_for(dynamics, policies[0], 0, 0, nowhere), task.max_steps

    def one(policy: Greedy, _: object) -> Score:
        episodes = range(1 if task.deterministic else EPISODES)
        played = [compiled(dynamics, policy, episode, limit, nowhere) for episode in episodes]
        gain, length, ended = np.mean(played, axis=0).tolist()
        return Score(gain, length, ended if task.ending_is_success else 1 - ended)

    return share_out(one, policies)


def trail(task: Task, coaching: Any, policy: Greedy, most: int = 10**6) -> Floats:
    """The states of the first greedy episode."""
    dynamics, limit = task.dynamics(Memory(policy.row + 1), coaching), min(task.max_steps, most)
    states = np.empty((limit + 1, len(task.origin)))
    _, length, _ = play(dynamics, policy, 0, limit, states)
    return states[: length + 1]
