"""The default learner on the problems in examples/problems, on all cores.

A figure is the share of the gap from a random policy's return to the best possible one that the
worst of 8 seeds closes. The time is for finding the model and for all 8 seeds, once compiled.
"""

import runpy
import time
from collections import Counter
from pathlib import Path

import gymnasium
import numpy as np
from scipy import sparse, stats

import poise

FOLDER = Path(__file__).parents[1] / "examples" / "problems"
BOOK = Path(poise.__file__).parent / "domains" / "book"
FILES = [*FOLDER.glob("*.py"), BOOK / "gambler.py", BOOK / "car_rental.py"]
TUNED_ON = ("forest", "gambler", "car_rental", "river_swim", "inventory", "key_and_door")
TUNED_ON += ("tic_tac_toe", "airline_seats", "racetrack", "reservoir", "hanoi", "battery")
TUNED_ON += ("blackjack", "chain", "delivery_route", "dosing", "epidemic", "machine_replacement")
TUNED_ON += ("pig", "put_option", "queue_control", "savings")


def problem_in(path):
    names = runpy.run_path(str(path))
    return names.get("task") or names[path.stem]


def random_return(task):
    (first, targets, chances, rewards), starts, *_ = task.model.problem
    moves = sparse.csr_array((chances, targets, first), (rewards.size, len(starts)))
    legal, values = rewards > -np.inf, np.zeros(len(starts))
    for _ in range(task.max_steps):
        q = np.where(legal, rewards, 0) + (moves @ values).reshape(rewards.shape)
        values = q.sum(axis=1) / legal.sum(axis=1)
    return starts @ values


def problems():
    for path in sorted(FILES, key=lambda path: (path.stem not in TUNED_ON, path.name)):
        poise.train(problem_in(path), seeds=8, steps=10)  # compiles
        began, problem = time.perf_counter(), problem_in(path)
        run = poise.train(problem, seeds=8, seed=70_000)
        seconds, found = time.perf_counter() - began, poise.evaluate(run)
        floor, best = random_return(run.task), found.optimum.best_return
        worst = min((score.returns - floor) / (best - floor) for score in found.scores)
        half = "tuned on" if path.stem in TUNED_ON else "held out"
        print(f"{path.stem} ({half}), {run.task.about}: {worst:.2%} in {seconds:.1f} s")


def models():
    """Each model beside a million real calls, on 50 pairs: Pearson's test, with the rare outcomes
    of a pair pooled. Rewards are compared to 6 digits."""
    for path in sorted(FILES):
        problem, rng = problem_in(path), np.random.default_rng(0)
        if problem.functions.step is None:  # it is written by hand already
            continue
        table, (states, actions) = problem.task.outcomes, problem.task.labels
        slots = np.flatnonzero(problem.task.problem.model.legal[problem.task.live])
        statistic = freedom = strangers = 0
        for row, action in zip(*np.divmod(rng.choice(slots, 50), len(actions)), strict=True):
            state, law = problem.task.live[row], Counter()
            for at in range(*table.first[state * len(actions) + action :][:2]):
                there, paid = states.values[table.targets[at]], float(f"{table.rewards[at]:.6g}")
                law[there, paid, table.endings[at]] += 20_000 * table.chances[at]
            pair = states.values[state], actions.values[action]
            calls = (problem.functions.step(*pair, rng) for _ in range(20_000))
            seen = Counter((there, float(f"{paid:.6g}"), ended) for there, paid, ended in calls)
            strangers += len(seen.keys() - law.keys())
            cells = np.array([(seen[key], count) for key, count in law.most_common()])
            common = max(1, np.sum(cells[:, 1] >= 10)) - 1
            found, expected = np.vstack([cells[:common], cells[common:].sum(axis=0)]).T
            statistic, freedom = (
                statistic + np.sum((found - expected) ** 2 / expected),
                freedom + common,
            )
        chance = stats.chi2.sf(statistic, freedom) if freedom else 1
        print(f"{path.stem}: p = {chance:.2f}, and {strangers} outcomes that the model lacks")


def heavy_pole():
    env = gymnasium.make("CartPole-v1")
    env.unwrapped.gravity = 20.0
    return env


def unseen():
    """Environments that no recipe knows, scored in Gymnasium."""
    for task in ("gym:Pendulum-v1", "gym:Acrobot-v1", heavy_pole):
        run = poise.train(task, seeds=4, seed=70_000)
        returns = ", ".join(f"{score.returns:.0f}" for score in run.scores())
        print(f"{run.task.name}: {returns}, in {run.seconds:.0f} s")
