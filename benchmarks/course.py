"""The first course: its figures, a user's own agents, and the cost of checkpoints."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def figures():
    """On all cores, and first with nothing compiled. The command prints each figure's finding."""
    with tempfile.TemporaryDirectory() as folder:
        cache = {**os.environ, "NUMBA_CACHE_DIR": str(Path(folder, "cache"))}
        for name, options in (("cold", []), ("figure-7.2", ["--only", "7.2"])):
            command = [sys.executable, "-m", "poise", "study", "textbook", "--out", name, *options]
            began = time.perf_counter()
            subprocess.run(command, cwd=folder, env=cache, check=True)
            print(f"{name}: {time.perf_counter() - began:.1f} s")


def agents():
    from harness import in_turns  # isort: skip

    import poise

    def seconds(task, **options):
        return poise.train(task, **options).seconds

    for task in ("gym:FrozenLake8x8-v1", "gym:CartPole-v1"):
        for seeds in (1, 32):
            timed = partial(seconds, task, preset="textbook", seeds=seeds, steps=10**7 // seeds)
            files = [EXAMPLES / f"{name}.py" for name in ("speedy_q_learning", "qv_learning")]
            built_in, *own = in_turns(timed, *(partial(timed, algo=file) for file in files))
            ratios = "Speedy Q {:.2f}, QV {:.2f}".format(*(built_in / time for time in own))
            print(f"{task}, {seeds} seeds: {ratios} of Q-learning's speed")
    for seeds in (1, 32):
        timed = partial(seconds, "gym:FrozenLake-v1", seeds=seeds)
        without, with_them = in_turns(timed, partial(timed, checkpoints=100))
        print(f"{seeds} seeds: 100 checkpoints take {with_them / without:.2f} times as long")
