"""Greedy policies under the task's own rewards, starts and step limit."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from poise.agents.values import values_in
from poise.compile import Floats, Integers, Memory
from poise.compile.callback import reraise
from poise.compile.memory import of_seed
from poise.compile.random import split
from poise.domains.task import Task
from poise.engine.rollout import UNRECORDED, Episode, Greedy, Policy, rollout
from poise.engine.workers import share_out
from poise.envs.env import Env
from poise.envs.wrappers import TimeLimit
from poise.evaluation.intervals import Interval, mean_interval, share_interval
from poise.features.features import Features
from poise.planners.horizon import expectations
from poise.settings import Json

EXAM = 1  # the key of the scored episodes' streams, which no training uses
PRECISION = 0.01  # the standard error to aim for, as a share of the mean return
FEWEST_EPISODES, MOST_EPISODES = 100, 40_000
FEWEST_STEPS, MOST_STEPS = 5_000, 500_000
MOST_PYTHON_STEPS = 100_000
STEP = 25  # a step's work, in passes of an inner loop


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

    def as_dict(self) -> Json:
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


def is_exact(task: Task) -> bool:
    return task.facts.deterministic or bool(task.model and not task.model.caveat)


def score(
    task: Task, features: Features, q: Floats, seeds: Sequence[int] = (0,), jobs: int | None = None
) -> list[Score]:
    """`q` has a table for each seed. Each meets episodes of its own, so their luck evens out."""
    if is_exact(task) and not task.facts.deterministic:
        return _expected(task, q.argmax(axis=2), jobs)

    memory = Memory(seeds)
    first, example = _played(task, features, q[0], memory, task.max_steps)
    envs, play = memory.spread(first), _player(task, first, example, task.max_steps)

    def one(row: int, stop: threading.Event) -> Score:
        env = of_seed(envs, row)
        policy = task.controller(features, q[row]) or _greedy(task, env, features, q[row])
        key, played = split(EXAM, seeds[row]) >> 1, list[tuple[float, int, bool | None]]()
        while len(played) < (wanted := _episodes_wanted(task, played)) and not stop.is_set():
            for number in range(len(played), wanted):
                last, gain, length, ended = play(env, policy, key, number, UNRECORDED)
                reraise()
                played.append((gain, length, task.succeeded(last, ended)))
                if stop.is_set():
                    break
        return Score.sampled(np.array(played or [(0.0, 0, None)], float))

    return share_out(one, range(len(q)), 1 if task.facts.serial else jobs)


def _player(task: Task, env: Env, policy: Policy, limit: int) -> Callable[..., Episode]:
    """A single path through numbered states may be too short to repay compiling."""
    arguments = env, policy, 0, 0, UNRECORDED
    single = task.facts.deterministic and task.facts.states and not task.basis
    if single and not rollout.repays(limit * STEP, *arguments):
        return rollout.sized(limit * STEP)
    return rollout.compiled_for(*arguments)


def _played(
    task: Task, features: Features, q: Floats, memory: Memory, limit: int
) -> tuple[Env, Policy]:
    if controller := task.controller(features, q):
        return TimeLimit(task.continuous_env(memory), limit), controller
    env = TimeLimit(task.env(memory), limit)
    return env, _greedy(task, env, features, q)


def _greedy(task: Task, env: Env, features: Features, q: Floats) -> Greedy:
    """An env keeps its mask up to date in one array, which the policy reads."""
    return Greedy(
        features, values_in(q, env.action_mask(task.origin) if task.facts.masked else None)
    )


def _episodes_wanted(task: Task, played: list[tuple[float, int, bool | None]]) -> int:
    """As many as make the mean return precise, within bounds on the time that takes."""
    if task.facts.deterministic or not played:
        return 1 if task.facts.deterministic else FEWEST_EPISODES
    returns, lengths, _ = np.array(played, float).T
    with np.errstate(all="ignore"):
        precise = np.nan_to_num((returns.std() / returns.mean() / PRECISION) ** 2)
    steps = np.clip(
        min(precise, MOST_EPISODES) * lengths.mean(),
        FEWEST_STEPS,
        MOST_PYTHON_STEPS if task.facts.serial else MOST_STEPS,
    )
    return min(int(steps / lengths.mean()), 4 * len(played))


def _expected(task: Task, actions: Integers, jobs: int | None) -> list[Score]:
    batches = np.array_split(actions, min(len(actions), 1 + actions.size // 10_000))
    problem, goal, limit = task.exact_model().problem, task.exact_model().goal, task.max_steps
    found = share_out(lambda batch, _: expectations(problem, goal, batch, limit), batches, jobs)
    return [
        Score(gain, length, success if goal.defined else None)
        for gain, length, success in np.vstack(found).tolist()
    ]


def trail(task: Task, features: Features, q: Floats, most: int = 10**7) -> Floats:
    """The states of one greedy episode."""
    limit = min(task.max_steps, most)
    record = np.empty((limit + 1, len(task.origin) + 1))
    env, policy = _played(task, features, q, Memory(1), limit)
    episode = _player(task, env, policy, limit)(env, policy, EXAM, 0, record)
    reraise()
    return record[: episode.length + 1, :-1]
