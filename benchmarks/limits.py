"""Each limit on size, passed in a process that may have 2 GB. It must refuse, and soon. POSIX."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

PROGRAM = """
import gymnasium, numpy as np, poise
from gymnasium.spaces import Box, Discrete
def env(**spaces):
    made = gymnasium.Wrapper(gymnasium.make("FrozenLake-v1"))
    for name, space in spaces.items():
        setattr(made, name + "_space", space)
    return made
def solved(step, actions=(0,), start=0):
    return poise.solve(poise.Problem(step, start=start, actions=actions)).value
try:
    {}
except poise.PoiseError as error:
    print(error)
"""
PAST = {
    "a problem's states": "solved(lambda s, a, rng: (s + 1, 0, False))",
    "a state's length": "solved(lambda s, a, rng: (s + s, 0, False), start='x')",
    "states x actions": "solved(lambda s, a, rng: ((s + a) % 10**6, 0, False), range(10**4))",
    "a state's actions": "solved(lambda s, a, rng: (0, 0, False), lambda s: range(10**9))",
    "a step's branches": "solved(lambda s, a, rng: (0, rng.integers(10**12), False))",
    "a picture": "poise.solve('huge.png')",
    "a file of transitions": "poise.solve('huge.csv')",
    "a log's size": "poise.identify('huge.csv')",
    "a log's duration": "poise.identify('long.csv')",
    "checkpoints": "poise.train('maze', steps=10**9, checkpoints=10**6)",
    "checkpoints' room": "poise.train('cartpole', checkpoints=10**5)",
    "n steps": "poise.train('maze', n_steps=10**9)",
    "sweeps": "poise.solve('maze', iterations=10**9).value",
    "a history": "poise.solve(poise.Maze(poise.generate(301, 301)), iterations=1000).history[-1]",
    "features": "poise.predict('random-walk', 'random', features=lambda s: np.ones(10**7))",
    "an environment's actions": "poise.train(env(action=Discrete(10**9)))",
    "its axes": "poise.train(env(observation=Box(0, 1, (210, 160, 3))))",
    "a plant's states": "poise.Balance(lambda z, u: z, limits=[1] * 10**4, input_limit=1)",
    "a rig's delay": "poise.train('cartpole', delay=1e6)",
    "posterior sampling": "poise.train(poise.Maze(poise.generate(1001, 1001)), algo='psrl')",
}


def limits():
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30,) * 2)

    with tempfile.TemporaryDirectory() as folder:
        Image.new("1", (12_000, 12_000)).save(Path(folder, "huge.png"))
        with Path(folder, "huge.csv").open("wb") as file:
            file.truncate(10 * 2**30)  # it takes no room on the disk
        rows = np.c_[np.arange(20_000) * 0.05, np.random.default_rng(0).random((20_000, 3))]
        np.savetxt(Path(folder, "long.csv"), rows, "%.3f", ",", header="t,u,x,theta", comments="")
        for name, statement in PAST.items():
            began, line = time.perf_counter(), [sys.executable, "-c", PROGRAM.format(statement)]
            done = subprocess.run(
                line, cwd=folder, preexec_fn=cap, capture_output=True, text=True, timeout=120
            )
            said = done.stdout.strip() or f"NOT REFUSED {done.stderr[-200:]}"
            print(f"{name}: {time.perf_counter() - began:.1f} s: {said}")
