"""From a log to compiled C, on the tests' second simulator, with rigs that nothing was tuned on."""

import contextlib
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import poise

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import boards
import lab_rig

FIRST = 70_000


def flashed(rig, subject, name, **options):
    """`force` lets one through that falls in a standard trial, which is then printed."""
    poise.export(subject, out=f"{name}.h", force=True, **options)
    return lab_rig.balanced(rig, boards.loaded(f"{name}.h")[1])


def real():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for number in range(FIRST, FIRST + 6):
            one_rig(number, lab_rig.drawn(number))


def one_rig(number, rig):
    log, began = lab_rig.write_log("log.csv", lab_rig.shaken(rig)), time.perf_counter()
    found = poise.identify(log, out="rig.toml", **{name: rig[name] for name in lab_rig.TOLD})
    seconds, estimates = time.perf_counter() - began, found.estimates
    frequency = estimates["frequency"].value / np.sqrt(0.75 * 9.8 / rig["half_length"]) - 1
    late = 1000 * (estimates["lateness"].value - rig["delay"] - rig["motor_lag"])
    print(f"rig {number}: frequency {frequency:+.2%}, lateness {late:+.2f} ms, in {seconds:.1f} s")

    stood, *_, reference = flashed(rig, "lqr", f"lqr{number}", config="rig.toml")
    share = reference / (rig["dry_friction"] + 2 * rig["dead_zone"])
    print(f"  LQR stands: {stood}, with {share:.2f} of the dry friction plus twice the dead zone")
    run = poise.train("cartpole", config="rig.toml", seeds=4, seed=FIRST)
    results = np.array([flashed(rig, run, f"q{number}_{seed}", seed=seed) for seed in run.seeds])
    position, angle, force = results[:, 1:].max(axis=0)
    refused = sum(bool(verdict.faults) for verdict in poise.evaluate(run).verdicts)
    print(
        f"  {results[:, 0].sum():.0f} of 4 stand, within {100 * position:.1f} cm and {angle:.2f} "
        f"degrees, with {force / reference:.2f} of LQR's force; export would refuse {refused}"
    )

    header, board = f"q{number}_{FIRST}.h", run.firmware()
    rows = lab_rig.played(rig, lambda _, *read: board.step(read), 6, np.radians(5.9), 4.0)[:1200]
    forces, seconds = boards.simulated(header, rows[:, 2:4])
    gap = abs(forces - rows[:, 1]).max() / rig["force_limit"]
    print(
        "  {:,} bytes of flash and {} of RAM; ".format(*boards.footprint(header))
        + f"a step takes up to {1000 * seconds.max():.2f} ms, and is within {gap:.3%} of Python's"
    )
