"""The default learner on the problems in examples/problems, on all cores.

A figure is the share of the gap from a random policy's return to the best possible one that the
worst of 8 seeds closes. The time is for finding the model and for all 8 seeds, once compiled.
"""

import runpy
import time
from pathlib import Path

import numpy as np
from scipy import sparse

import poise

FOLDER = Path(__file__).parents[1] / "examples" / "problems"
TUNED_ON = ("forest", "gambler", "car_rental", "river_swim", "inventory", "key_and_door")
TUNED_ON += ("tic_tac_toe", "airline_seats", "racetrack", "reservoir", "hanoi")


def random_return(task):
    (first, targets, chances, rewards), starts, *_ = task.model.problem
    moves = sparse.csr_array((chances, targets, first), (rewards.size, len(starts)))
    legal, values = rewards > -np.inf, np.zeros(len(starts))
    for _ in range(task.max_steps):
        q = np.where(legal, rewards, 0) + (moves @ values).reshape(rewards.shape)
        values = q.sum(axis=1) / legal.sum(axis=1)
    return starts @ values


def problems():
    for path in sorted(FOLDER.glob("*.py"), key=lambda path: (path.stem not in TUNED_ON, path)):
        poise.train(path, seeds=8, steps=10)  # compiles
        began, problem = time.perf_counter(), runpy.run_path(str(path))["task"]
        run = poise.train(problem, seeds=8, seed=70_000)
        seconds, found = time.perf_counter() - began, poise.evaluate(run)
        floor, best = random_return(run.task), found.optimum.best_return
        worst = min((score.returns - floor) / (best - floor) for score in found.scores)
        half = "tuned on" if path.stem in TUNED_ON else "held out"
        print(f"{path.stem} ({half}), {run.task.about}: {worst:.2%} in {seconds:.1f} s")
