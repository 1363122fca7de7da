"""Whole commands on all cores, from a cold start of Python: small inputs, and ten times larger."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import poise

SWEEP = 'task = "gym:Taxi-v4"\nseeds = 8\nsteps = 100_000\n[grid]\nepsilon = {}\n'
LINES = """\
--help
train maze
train maze --preset textbook --seeds 1000
train maze --preset textbook --seeds 10000
train cartpole --out pole.npz
train cartpole --steps 50000000
train cartpole --seeds 32
train cartpole --seeds 32 --algo sarsa
train small.txt --out small.npz
train large.txt --out large.npz
train large.txt --algo prioritized-sweeping
solve small.txt --set slip=0.1
solve large.txt --set slip=0.1
solve small.txt --set slip=0.1 --method policy-iteration
solve large.txt --set slip=0.1 --method policy-iteration
evaluate pole.npz
analyze cartpole
export pole.npz --out pole.h
report small.npz
report large.npz
report pole.npz
sweep few.toml
sweep many.toml
study pendulum"""


def timed(line, folder, **environment):
    began = time.perf_counter()
    command = [sys.executable, "-m", "poise", *line.split()]
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    if hasattr(os, "wait4"):
        _, status, usage = os.wait4(process.pid, 0)
        memory = f", {usage.ru_maxrss / 1024:.0f} MB"
    else:
        status, memory = process.wait(), ""
    assert status == 0, line
    return f"{time.perf_counter() - began:.2f} s{memory}"


def commands():
    with tempfile.TemporaryDirectory() as folder:
        for name, side, count in (("small", 65, 10), ("large", 205, 100)):
            Path(folder, f"{name}.txt").write_text(poise.generate(side, side, 7, loops=0.1))
            grid = [number / count for number in range(count)]
            Path(folder, "few.toml" if count == 10 else "many.toml").write_text(SWEEP.format(grid))
        for task in ("maze", "cartpole"):
            cold = timed(
                f"train {task} --steps 1000", folder, NUMBA_CACHE_DIR=f"{folder}/{task}.cache"
            )
            print(f"a first train {task}, which compiles: {cold}")
        for line in LINES.splitlines():
            # A short rehearsal leaves the compiling out.
            shorter = {"train": " --steps 9", "sweep": " --set steps=9 --out rehearsal"}
            shorter["study"] = " --seeds 4"
            timed(line + shorter.get(line.split()[0], ""), folder)
            shutil.rmtree(Path(folder, "rehearsal"), ignore_errors=True)
            print(f"{line}: {timed(line, folder)}", flush=True)
