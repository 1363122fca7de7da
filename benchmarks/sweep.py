"""A sweep of 1,000 configurations x 32 seeds on FrozenLake8x8, beside the engine's plain speed."""

import tempfile
import time

import numpy as np

import poise

STEPS = 200_000
RUN = {"task": "gym:FrozenLake8x8-v1", "preset": "textbook", "seeds": 32}
GRID = {
    "step_size": np.geomspace(0.01, 0.5, 10),
    "epsilon": np.linspace(0.05, 0.5, 10),
    "discount": np.linspace(0.9, 0.999, 10),
}


def sweep_rate(jobs):
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        result = poise.sweep(RUN | {"steps": STEPS, "grid": GRID}, out=folder, jobs=jobs)
        whole = time.perf_counter() - began
    print(f"{jobs} core(s): {result.seconds:.1f} s of pieces, {whole:.1f} s with checks and report")
    return result.steps / result.seconds, result.steps / whole


def sweep():
    poise.sweep(RUN | {"steps": 10, "grid": {"epsilon": [0.1]}}).report  # noqa: B018 (compiles)
    run = poise.train(**RUN, steps=5_000_000, jobs=1)
    plain, one, two = run.steps.sum() / run.seconds, sweep_rate(1), sweep_rate(2)
    print(f"plain: {plain / 1e6:.0f} million updates a second")
    for name, single, double in zip(("pieces", "whole"), one, two, strict=True):
        print(f"{name}: {single / plain:.0%} of that, and {double / single:.2f} x on two cores")
