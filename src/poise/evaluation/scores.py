"""Greedy policies under the task's own rewards, starts and step limit."""

from typing import Any, NamedTuple

import numpy as np

from poise.compiled import Floats, Kernel, Memory, Vector
from poise.compiled.callback import reraise
from poise.compiled.random import MOVE, START, draw, split
from poise.engine.workers import share_out
from poise.evaluation.policy import Greedy
from poise.planning.horizon import expectations
from poise.tasks.dynamics import Dynamics, Moment
from poise.tasks.finite.task import FiniteTask
from poise.tasks.task import Task

EPISODES = 100
EXAM = 1  # every seed meets the same episodes, from a stream that no training uses


class Score(NamedTuple):
    """Exact expectations where the task allows, and else means over episodes."""

    returns: float
    length: float
    success: float

    def as_dict(self) -> dict[str, float]:
        return {"return": self.returns, "length": self.length, "success": self.success}


@Kernel
def play(
    dynamics: Dynamics, policy: Greedy, episode: int, limit: int, trail: Floats
) -> tuple[Vector, float, int, bool, float]:
    """An episode's last state, return, length, ending and last reward. `trail` keeps what fits."""
    key = split(EXAM, episode)
    state = dynamics.start(Moment(draw(key, 0, START), policy.row, episode))
    gain, reward, ended, cut = 0.0, 0.0, False, False
    for step in range(limit + 1):
        if step < len(trail):
            for axis in range(len(state)):
                trail[step, axis] = state[axis]
        if ended or cut or step == limit:
            break
        now = Moment(draw(key, step, MOVE), policy.row, episode)
        state, reward, _, ended, cut = dynamics.step(state, policy.action(state), now)
        gain += reward
    return state, gain, step, ended, reward


def is_exact(task: Task) -> bool:
    return task.deterministic or (isinstance(task, FiniteTask) and not task.caveat)


def score(
    task: Task, coaching: Any, policies: list[Greedy], jobs: int | None = None
) -> list[Score]:
    if isinstance(task, FiniteTask) and is_exact(task) and not task.deterministic:
        return _expected(task, policies, jobs)

    dynamics, nowhere = task.dynamics(Memory(len(policies)), coaching), np.empty((0, 0))
    compiled, limit = play.compiled_for(dynamics, policies[0], 0, 0, nowhere), task.max_steps

    def one(policy: Greedy, stop: Any) -> Score:
        played = []
        for episode in range(1 if task.deterministic else EPISODES):
            result = compiled(dynamics, policy, episode, limit, nowhere)
            reraise()
            played.append((*result[1:3], task.succeeded(*result)))
            if stop.is_set():
                break
        return Score(*np.mean(played, axis=0).tolist())

    return share_out(one, policies, 1 if task.serial else jobs)


def _expected(task: FiniteTask, policies: list[Greedy], jobs: int | None) -> list[Score]:
    q = policies[0].q.slots
    actions = q.reshape(len(q), task.states, -1).argmax(axis=2)[[policy.row for policy in policies]]
    batches = np.array_split(actions, min(len(actions), 1 + actions.size // 10_000))
    problem, limit = task.problem, task.max_steps
    found = share_out(lambda batch, _: expectations(problem, batch, limit), batches, jobs)
    return [Score(*row) for row in np.vstack(found).tolist()]


def trail(task: Task, coaching: Any, policy: Greedy, most: int = 10**7) -> Floats:
    """The states of the first greedy episode."""
    dynamics, limit = task.dynamics(Memory(policy.row + 1), coaching), min(task.max_steps, most)
    states = np.empty((limit + 1, len(task.origin)))
    length = play(dynamics, policy, 0, limit, states)[2]
    reraise()
    return states[: length + 1]
