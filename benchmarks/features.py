"""Each feature on a usual input and on one ten times as large, by the command and in Python.

The command's figures are from a cold start of Python. Python's are for a call in a process that
has made the small one before.
"""

import logging
import os
import runpy
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from commands import timed
from PIL import Image
from real_rigs import lab_rig

import poise

EXAMPLES = Path(__file__).parents[1] / "examples"
PROBLEM = """import poise
def step(state, action, rng):
    after = (state * 7 + action * 1009 + int(rng.integers(5)) * 2003 + 1) % {n}
    return after, after % 11 - action{noise}, False
task = poise.Problem(step, start=0, actions=range(5), max_steps=1000)
"""
PLANT = """import math, poise
def wheel(state, torque):
    lean = (0.45 * math.sin(state[0]) - torque) / 0.012
    return state[1], lean, torque / 0.0004 - lean
rig = poise.Balance(wheel, limits=[0.5, math.inf, 300], input_limit=0.15, sample_time=0.01)
"""


def problem(n, noise=""):
    Path("task.py").write_text(PROBLEM.format(n=n, noise=noise))


def transitions(n):
    moves = ((s, a, (7 * s + 13 * a + k) % (n // 4)) for s, a, k in np.ndindex(n // 4, 2, 2))
    rows = (f"s{state},a{action},s{after},0.5,{after % 7}\n" for state, action, after in moves)
    Path("task.csv").write_text("state,action,next state,probability,reward\n" + "".join(rows))


def picture(n):
    side = round(n**0.5) | 1
    floor = np.array([list(row) for row in poise.generate(side, side, 1).splitlines()]) != "."
    floor[0, 1] = floor[-1, -2] = True
    Image.fromarray(floor.repeat(8, 0).repeat(8, 1)).save("maze.png")


def slippery(n):
    side = round(n**0.5) | 1
    Path("map.txt").write_text(poise.generate(side, side, 1, loops=0.3))


def homework(n):
    transitions(n)
    poise.solve("task.csv", out="table.csv")


def log(n):
    lab_rig.write_log("log.csv", lab_rig.shaken(lab_rig.drawn(70_000), seconds=n))


def saved(n):
    poise.train("maze", preset="textbook", seeds=n, checkpoints=20, out="run.npz")


def saved_problem(n):
    problem(n)
    poise.train("task.py", steps=10**5, out="run.npz")


def nothing(n):
    shutil.copy(EXAMPLES / "qv_learning.py", ".")
    Path("rig.py").write_text(PLANT)


def learn(task, **settings):
    return poise.evaluate(poise.train(task, **settings))


LAKE, CAR = "gym:FrozenLake8x8-v1", "gym:MountainCar-v0"
RIG = {"encoder_counts": 2400, "delay": 0.01, "dry_friction": 0.3}
# What n counts, its usual value, what makes the input, the command if there is one, and the call.
# fmt: off
FEATURES = {
    "states of a step function": (5000, problem, "solve task.py",
        lambda n: poise.solve(runpy.run_path("task.py")["task"]).as_dict()),
    "steps of a sampled problem": (10**5, lambda n: problem(1000, " + rng.normal()"),
        "train task.py --steps {n}", lambda n: learn("task.py", steps=n)),
    "rows of transitions": (20_000, transitions, "solve task.csv",
        lambda n: poise.solve("task.csv").as_dict()),
    "rows of transitions, with a table to mark": (20_000, homework,
        "evaluate table.csv --task task.csv",
        lambda n: poise.evaluate("table.csv", task="task.csv").as_dict()),
    "cells of a maze's picture": (10**4, picture, "solve maze.png",
        lambda n: poise.solve("maze.png").as_dict()),
    "sweeps, one by one": (200, lambda n: slippery(4000), "solve map.txt --iterations {n}",
        lambda n: poise.solve("map.txt", iterations=n).as_dict()),
    "states, for the average reward": (2000, problem, "solve task.py --average",
        lambda n: poise.solve("task.py", average=True).as_dict()),
    "episodes of prediction": (10**4, nothing, "",
        lambda n: poise.predict("random-walk-19", "random", n_steps=4, episodes=n).errors),
    "steps with your own features": (10**6, nothing, "",
        lambda n: poise.predict("random-walk-1000", "random", features=line, steps=n).errors),
    "checkpoints": (100, nothing, "",
        lambda n: poise.train(LAKE, seeds=4, steps=10**5, checkpoints=n).to_frame()),
    "steps of your own agent": (10**7, nothing, f"train {LAKE} --algo qv_learning.py --steps {{n}}",
        lambda n: learn(LAKE, algo="qv_learning.py", steps=n)),
    "steps of a changing task": (10**5, nothing,
        "train blocking-maze --algo dyna-q-plus --steps {n}",
        lambda n: learn("blocking-maze", algo="dyna-q-plus", steps=n)),
    "steps of posterior sampling": (10**4, nothing, "train gridworld --algo psrl --steps {n}",
        lambda n: learn("gridworld", algo="psrl", steps=n)),
    "steps of a Python environment": (2 * 10**4, nothing, "train gym:Blackjack-v1 --steps {n}",
        lambda n: learn("gym:Blackjack-v1", steps=n)),
    "seeds of LSPI on your own plant": (2, nothing, "train rig.py --seeds {n}",
        lambda n: learn("rig.py", seeds=n)),
    "seconds of a trial with an observer": (200, nothing,
        "evaluate lqr --duration {n} " + " ".join(f"--set {k}={v}" for k, v in RIG.items()),
        lambda n: poise.evaluate("lqr", task=poise.CartPole(**RIG), duration=n).as_dict()),
    "seconds of a log": (20, log, "identify log.csv",
        lambda n: poise.identify("log.csv").as_dict()),
    "states, exported to C": (2000, saved_problem, "export run.npz --out table.h",
        lambda n: poise.export("run.npz", out="table.h")),
    "seeds in a Chinese report, for Word and LaTeX": (10, saved,
        "report run.npz --language zh --to docx,tex --out page.html",
        lambda n: poise.report("run.npz", language="zh", to=["docx", "tex"], out="page.html")),
}
# fmt: on


def line(state):
    return 1, state / 1000


def measured(n, prepare, command, call, rehearse):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        prepare(n)
        if rehearse:
            call(n)
        began = time.perf_counter()
        call(n)
        figures = f"{n:,}: {time.perf_counter() - began:.3g} s in Python"
        if command:
            figures += ", {:.1f} s and {:.0f} MB".format(*timed(command.format(n=n), folder))
        os.chdir(EXAMPLES)
    return figures


def features():
    logging.disable()
    for name, (n, *job) in FEATURES.items():
        print(f"{name}: {measured(n, *job, True)}; {measured(10 * n, *job, False)}")
