"""Every benchmark, or those that are named: python benchmarks [NAME ...]

Each runs in a process of its own, because most keep to one core.
"""

import platform
import re
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

BENCHMARKS = {
    "jax": "updates",
    "passing": "passing",
    "learners": "learning",
    "tables": "learning",
    "solver": "solver",
    "sparse": "sparse_solver",
    "stepped": "stepped",
    "own": "own",
    "sweep": "sweep",
    "figures": "course",
    "agents": "course",
    "first": "commands",
    "commands": "commands",
    "features": "features",
    "limits": "limits",
    "cartpole": "outcomes",
    "plants": "outcomes",
    "rigs": "outcomes",
    "calm": "outcomes",
    "little": "outcomes",
    "real": "real_rigs",
    "gym": "outcomes",
    "problems": "problems",
    "models": "problems",
    "unseen": "problems",
    "lab": "lab",
}

PACKAGES = "poise numba numpy scipy gymnasium jax quantecon mdpsolver stable-baselines3 torch"


def show_machine():
    processor = platform.processor()
    with suppress(OSError):  # a virtual machine's name may be vague, but its family is not
        facts = dict(re.findall(r"(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
        processor = ", ".join(
            f"{key} {facts.get(key)}" for key in ("model name", "cpu family", "model")
        )
    print(f"{processor}; {platform.system()}; Python {platform.python_version()}")
    for package in PACKAGES.split():
        with suppress(PackageNotFoundError):
            print(package, version(package), end="; ")
    print()


show_machine()
for name in sys.argv[1:] or BENCHMARKS:
    if name not in BENCHMARKS:
        sys.exit(f"choose from {', '.join(BENCHMARKS)}")
    print(f"\n{name}", flush=True)
    program = f"from {BENCHMARKS[name]} import {name}; {name}()"
    subprocess.run([sys.executable, "-u", "-c", program], cwd=Path(__file__).parent, check=True)
