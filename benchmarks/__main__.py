"""Every benchmark, or those that are named: python benchmarks [NAME ...]

Each runs in a process of its own, because most keep to one core.
"""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = {
    "jax": "updates",
    "ppo": "learning",
    "learners": "learning",
    "tables": "learning",
    "solver": "solver",
    "sparse": "sparse_solver",
    "stepped": "stepped",
    "own": "own",
    "sweep": "sweep",
    "figures": "course",
    "agents": "course",
    "commands": "commands",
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

for name in sys.argv[1:] or BENCHMARKS:
    if name not in BENCHMARKS:
        sys.exit(f"choose from {', '.join(BENCHMARKS)}")
    print(f"\n{name}", flush=True)
    program = f"from {BENCHMARKS[name]} import {name}; {name}()"
    subprocess.run([sys.executable, "-u", "-c", program], cwd=Path(__file__).parent, check=True)
