"""Greedy policies under the task's own rewards, starts and step limit."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from poise.compile import Floats, Kernel, Memory, Vector
from poise.compile.callback import reraise
from poise.compile.random import MOVE, START, draw, split
from poise.domains.finite.task import FiniteTask
from poise.domains.task import Task
from poise.engine.workers import share_out
from poise.envs.env import Dynamics, Moment
from poise.evaluation.intervals import Interval, mean_interval, share_interval
from poise.evaluation.policy import Greedy
from poise.planners.horizon import expectations

EXAM = 1  # the key of the scored episodes' streams, which no training uses
PRECISION = 0.01  # the standard error to aim for, as a share of the mean return
FEWEST_EPISODES, MOST_EPISODES = 100, 40_000
FEWEST_STEPS, MOST_STEPS = 5_000, 500_000
MOST_PYTHON_STEPS = 100_000


class Means(NamedTuple):
    returns: float
    length: float
    success: float | None  # None where neither the task nor the user says what it is


class Score(Means):
    """Exact expectations where the task allows. Else means over `episodes`, with 95% intervals."""

    episodes: int | None = None
    interval: Interval | None = None  # of the return
    success_interval: Interval | None = None

    @classmethod
    def sampled(cls, played: Floats) -> "Score":
        """From each episode's return, length and success. An environment may report only its
        successes, so one report makes the episodes without any failures."""
        returns, lengths, successes = played.T
        success = None if np.isnan(successes).all() else float(np.mean(successes == 1))
        score = cls(float(returns.mean()), float(lengths.mean()), success)
        if len(played) > 1:
            score.episodes, score.interval = len(played), mean_interval(returns)
            score.success_interval = (
                None if success is None else share_interval(success, len(played))
            )
        return score

    def as_dict(self) -> dict[str, Any]:
        means = {"return": self.returns, "length": self.length, "success": self.success}
        intervals = {"interval": self.interval, "success_interval": self.success_interval}
        return means | intervals | {"scored_episodes": self.episodes}


def pooled_interval(scores: Sequence[Score]) -> Interval | None:
    """Of the mean return of these policies, from the luck of their scored episodes."""
    if not (intervals := [score.interval for score in scores if score.interval]):
        return None
    mean = float(np.mean([score.returns for score in scores]))
    reach = float(np.linalg.norm(np.diff(intervals))) / 2 / len(scores)
    return mean - reach, mean + reach


@Kernel
def play(
    dynamics: Dynamics, policy: Greedy, seed: int, episode: int, limit: int, trail: Floats
) -> tuple[Vector, float, int, bool]:
    """An episode's last state, return, length and ending. `trail` keeps what fits."""
    key = split(split(EXAM, seed), episode)
    state = dynamics.start(Moment(draw(key, 0, START), policy.row, episode))
    gain, ended, cut = 0.0, False, False
    for step in range(limit + 1):
        if step < len(trail):
            for axis in range(len(state)):
                trail[step, axis] = state[axis]
        if ended or cut or step == limit:
            break
        now = Moment(draw(key, step, MOVE), policy.row, episode)
        state, reward, _, ended, cut = dynamics.step(state, policy.action(state), now)
        gain += reward
    return state, gain, step, ended


def is_exact(task: Task) -> bool:
    return task.deterministic or (isinstance(task, FiniteTask) and not task.caveat)


def score(
    task: Task,
    aid_settings: Any,
    policies: list[Greedy],
    seeds: Sequence[int] = (0,),
    jobs: int | None = None,
) -> list[Score]:
    """Each seed meets episodes of its own, so that their luck evens out over seeds."""
    if isinstance(task, FiniteTask) and is_exact(task) and not task.deterministic:
        return _expected(task, policies, jobs)

    dynamics, nowhere = task.dynamics(Memory(len(policies)), aid_settings), np.empty((0, 0))
    compiled, limit = play.compiled_for(dynamics, policies[0], 0, 0, 0, nowhere), task.max_steps

    def one(policy: Greedy, stop: threading.Event) -> Score:
        played: list[tuple[float, int, bool | None]] = []
        while len(played) < (wanted := _episodes_wanted(task, played)) and not stop.is_set():
            for episode in range(len(played), wanted):
                last, gain, length, ended = compiled(
                    dynamics, policy, seeds[policy.row], episode, limit, nowhere
                )
                reraise()
                played.append((gain, length, task.succeeded(last, ended)))
                if stop.is_set():
                    break
        return Score.sampled(np.array(played or [(0.0, 0, None)], float))

    return share_out(one, policies, 1 if task.serial else jobs)


def _episodes_wanted(task: Task, played: list[tuple[float, int, bool | None]]) -> int:
    """As many as make the mean return precise, within bounds on the time that takes."""
    if task.deterministic or not played:
        return 1 if task.deterministic else FEWEST_EPISODES
    returns, lengths, _ = np.array(played, float).T
    with np.errstate(all="ignore"):
        precise = np.nan_to_num((returns.std() / returns.mean() / PRECISION) ** 2)
    steps = np.clip(
        min(precise, MOST_EPISODES) * lengths.mean(),
        FEWEST_STEPS,
        MOST_PYTHON_STEPS if task.serial else MOST_STEPS,
    )
    return min(int(steps / lengths.mean()), 4 * len(played))


def _expected(task: FiniteTask, policies: list[Greedy], jobs: int | None) -> list[Score]:
    q = policies[0].q.slots
    actions = q.reshape(len(q), task.states, -1).argmax(axis=2)[[policy.row for policy in policies]]
    batches = np.array_split(actions, min(len(actions), 1 + actions.size // 10_000))
    problem, goal, limit = task.problem, task.goal, task.max_steps
    found = share_out(lambda batch, _: expectations(problem, goal, batch, limit), batches, jobs)
    return [
        Score(gain, length, success if goal.defined else None)
        for gain, length, success in np.vstack(found).tolist()
    ]


def trail(task: Task, aid_settings: Any, policy: Greedy, most: int = 10**7) -> Floats:
    """The states of one greedy episode."""
    dynamics, limit = task.dynamics(Memory(policy.row + 1), aid_settings), min(task.max_steps, most)
    states = np.empty((limit + 1, len(task.origin)))
    length = play(dynamics, policy, 0, 0, limit, states)[2]
    reraise()
    return states[: length + 1]
