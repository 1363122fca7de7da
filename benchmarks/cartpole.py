"""Updates a second on CartPole-v1: Poise's textbook preset beside tuned JAX, on one core.

python benchmarks/cartpole.py [SEEDS ...]
"""

import os
import sys
import time
from statistics import median

if hasattr(os, "sched_setaffinity"):  # before JAX makes its threads
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import jax_cartpole

import poise

UPDATES = 64_000_000
ROUNDS = 5


def compare(seeds):
    steps = UPDATES // seeds
    peer = jax_cartpole.learner(seeds, steps)
    ours, theirs = [], []
    for _ in range(ROUNDS):  # in turns, so that both meet the same noise
        run = poise.train("gym:CartPole-v1", preset="textbook", seeds=seeds, steps=steps, jobs=1)
        ours.append(run.seconds)
        began = time.perf_counter()
        peer()
        theirs.append(time.perf_counter() - began)
    ours, theirs = (seeds * steps / median(times) / 1e6 for times in (ours, theirs))
    print(f"{seeds:5} seeds: Poise {ours:5.0f}, JAX {theirs:5.0f}, ratio {ours / theirs:.1f}")


if __name__ == "__main__":
    print(f"Million updates a second, the median of {ROUNDS} runs")
    for count in map(int, sys.argv[1:] or [32, 1024]):
        compare(count)
