"""Whole commands on all cores, from a cold start of Python: small inputs, and ten times larger."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import poise
from poise.domains.gym.table import TAXI

SWEEP = f'task = "gym:{TAXI}"\nseeds = 8\nsteps = 100_000\n[grid]\nepsilon = '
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
# A child begins with its parent's peak memory, so a small process starts it.
LAUNCHER = """
import os, subprocess, sys, time
began, memory = time.perf_counter(), "nan"
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
if os.name == "posix":
    from resource import RUSAGE_CHILDREN, getrusage
    memory = getrusage(RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(time.perf_counter() - began, memory)
"""


def timed(line, folder, **environment):
    """The seconds and the peak megabytes of a command."""
    out = subprocess.check_output(
        [sys.executable, "-S", "-c", LAUNCHER, sys.executable, "-m", "poise", *line.split()],
        cwd=folder,
        env=os.environ | environment,
    )
    return list(map(float, out.split()))


def first():
    """With nothing compiled, and then again. Each figure is the median of five."""
    for line in ("train maze --preset textbook", "train maze", "train cartpole"):
        times = []
        for _ in range(5):
            with tempfile.TemporaryDirectory() as folder:
                times.append([timed(line, folder, NUMBA_CACHE_DIR=folder)[0] for _ in range(2)])
        cold, warm = map(median, zip(*times, strict=True))
        print(f"{line}: {cold:.1f} s the first time, and {warm:.1f} s the second")


def commands():
    with tempfile.TemporaryDirectory() as folder:
        for name, side, count in (("small", 65, 10), ("large", 205, 100)):
            Path(folder, f"{name}.txt").write_text(poise.generate(side, side, 7, loops=0.1))
            grid = [number / count for number in range(count)]
            Path(folder, "few.toml" if count == 10 else "many.toml").write_text(f"{SWEEP}{grid}")
        for line in LINES.splitlines():
            # A short rehearsal leaves the compiling out.
            shorter = {"train": " --steps 9", "sweep": " --set steps=9 --out rehearsal"}
            shorter["study"] = " --seeds 4"
            timed(line + shorter.get(line.split()[0], ""), folder)
            shutil.rmtree(Path(folder, "rehearsal"), ignore_errors=True)
            print("{}: {:.2f} s, {:.0f} MB".format(line, *timed(line, folder)), flush=True)
