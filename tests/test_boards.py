"""From a log to C on a small board."""

import re
import shutil
import tomllib
from pathlib import Path

import boards
import lab_rig
import numpy as np
import pytest
from numpy.testing import assert_allclose

import poise
from poise.control.firmware import Firmware

pytestmark = pytest.mark.long

RIG = lab_rig.drawn(3)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    log = lab_rig.write_log(tmp_path_factory.mktemp("rig") / "log.csv", lab_rig.shaken(RIG))
    found = poise.identify(log, **{name: RIG[name] for name in lab_rig.TOLD})
    return poise.train("cartpole", seed=500, **found.settings)


def test_the_compiled_table_holds_a_rig_that_it_knows_only_from_a_log(run):
    poise.export(run, out="table.h")
    poise.export("lqr", task=run.task, out="lqr.h")
    stood, position, angle, force = lab_rig.balanced(RIG, boards.loaded("table.h")[1])
    *_, reference = lab_rig.balanced(RIG, boards.loaded("lqr.h")[1])
    assert stood
    assert position < 0.03
    assert angle < 0.7
    assert force < 1.4 * reference < 1.4 * (RIG["dry_friction"] + 2 * RIG["dead_zone"])


def test_it_fits_an_atmega328p_and_gives_pythons_forces_in_time(run):
    poise.export(run, out="table.h")
    flash, ram = boards.footprint("table.h")
    assert flash <= 16 * 1024
    assert ram <= 512
    board = run.firmware()
    rows = lab_rig.played(RIG, lambda _, *read: board.step(read), 6, np.radians(5.5), 4.0)
    forces, seconds = boards.simulated("table.h", rows[:, 2:4])
    assert_allclose(forces, rows[:, 1], atol=0.01 * RIG["force_limit"])
    assert seconds.max() < 0.002  # counted cycles, and no clock


@pytest.mark.parametrize("name", ["lqr", "pid", "lspi"])
def test_c_and_python_agree_and_keep_the_guards(name):
    task = poise.CartPole(**RIG)
    if name == "lspi":
        poise.export(learned := poise.train(task, algo=name), out="c.h")
        board = learned.firmware()
    else:
        poise.export(name, task=task, out="c.h", force=True)
        board = Firmware(poise.evaluate(name, task=task).benches[0].controller, task.rig)
    rows = lab_rig.played(RIG, lambda _, *read: board.step(read), 2, 0.05)
    reset, step = boards.loaded("c.h")
    assert_allclose([step(read) for read in rows[:, 2:4]], rows[:, 1], atol=0.01)

    near, end = (0.01, 0.02), (0.97 * RIG["track_limit"], 0.0)
    for start, go in ((reset, step), (board.reset, board.step)):
        for stop in ((0.0, 0.25), end):
            start()
            story = [(0, 3.1), (0, 0.15), end, near, (np.nan, 0), (0, np.inf), near, stop, near]
            assert [bool(go(read)) for read in story] == [0, 0, 0, 1, 0, 0, 1, 0, 0]


def test_two_controllers_share_a_program_in_c_and_in_cpp(run):
    poise.export(run, out="table.h", name="table")
    poise.export("pid", task=run.task, out="pid.h", force=True)
    Path("both.c").write_text(
        '#include "table.h"\n#include "pid.h"\n'
        "int main(void) "
        "{ float m[2] = {0, 0.02f}; return !(table_step(m) < 0 && poise_step(m) < 0); }\n"
    )
    for compiler in (["cc", "-std=c99"], ["c++", "-std=c++11", "-xc++"]):
        boards.tool(*compiler, *boards.STRICT, "both.c", "-o", "both")
        boards.tool("./both")


def test_the_sketch_builds_and_is_never_written_over(run, command):
    run.save("run.npz")
    assert command("export run.npz --out rig.ino").status == 0
    flash, ram = boards.built("rig.ino")
    assert flash < 30 * 1024
    assert ram < 1024
    assert "exists" in command("export run.npz --out rig.ino").err
    assert "encoder_counts" in command("export lqr --out other.ino").err


def test_the_tutorial_goes_from_its_log_to_a_sketch(command):
    root = Path(__file__).parents[1]
    shutil.copytree(root / "examples/rig", "examples/rig")
    shutil.copy("examples/rig/known.toml", ".")
    lines = re.findall(r"^poise (.*)", (root / "docs/tutorials/rig.md").read_text("utf-8"), re.M)
    assert [command(line).status for line in lines] == [0] * 4
    stated = Path("examples/rig/simulated-log.csv").read_text().splitlines()[1].split(";")
    found = tomllib.loads(Path("rig.toml").read_text())
    for name, value in (pair.split("=") for pair in stated):
        assert found[name.strip()] == pytest.approx(float(value), rel=0.2)


def test_a_sketch_records_a_log_that_identify_reads_and_then_balances(run):
    told = {name: RIG[name] for name in lab_rig.TOLD}
    poise.export("lqr", out="logger.ino", **told)
    slippery = RIG | {"friction": 0.1, "dry_friction": 0.05}
    rows = lab_rig.played(slippery, boards.mocked("logger.ino", RIG, "s"), 22, np.pi)
    assert abs(rows[:, 4]).max() < 0.8 * RIG["track_limit"]
    found = poise.identify("serial.txt", **told).settings
    assert found["cart_mass"] == pytest.approx(RIG["cart_mass"], rel=0.05)

    poise.export(run, out="balance.ino")
    rows = lab_rig.played(RIG, boards.mocked("balance.ino", RIG, "b"), 8, 0.05)
    assert abs(rows[:, 5]).max() < 0.1


@pytest.mark.parametrize(
    ("typed", "sign", "said"),
    [("s", -1, "Turn one sign"), ("s", 0, "did not move"), ("b", 1, "not know"), ("status", 1, "")],
)
def test_a_sketch_does_not_run_on_when_something_is_wrong(typed, sign, said):
    poise.export("lqr", out="logger.ino", **{name: RIG[name] for name in lab_rig.TOLD})
    rows = lab_rig.played(RIG, boards.mocked("logger.ino", RIG, typed, sign), 1, np.pi)
    assert not rows[rows[:, 0] > 0.2, 1].any()
    assert said in Path("serial.txt").read_text()
