"""Nothing of the user's is replaced, and no run is lost."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import poise

RELEASED = Path(__file__).parent / "fixtures/outputs-0.1"
SWEEP = 'task = "maze"\nseeds = 2\nsteps = 100\n[grid]\nepsilon = [0.1, 0.2]\n'
WRITERS = {
    "train maze --out": "maze.npz",
    "solve maze --out": "key.csv",
    "solve maze --json --out": "key.npy",
    "generate 5 7 --out": "map.txt",
    "export run.npz --out": "t.h",
    "export run.npz --seed 0 --out": "t.csv",
    "watch run.npz --gif": "m.gif",
    "report run.npz --out": "page.html",
}
FOLDERS = {
    "report run.npz --out out/page.html": "page_files/data/summary.csv",
    "sweep sweep.toml --out out": "data/ranking.csv",
    "study pendulum --learners textbook --seeds 1 --out out": "runs/textbook.npz",
    "study textbook --out out": "report.html",
}
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")


@pytest.fixture(autouse=True)
def inputs(scratch_folder):
    poise.train("maze", preset="textbook", episodes=9, out="run.npz")
    Path("sweep.toml").write_text(SWEEP)


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def foreign(path):
    """A sound file of its type, as near to Poise's as another program's may come."""
    (path := Path(path)).parent.mkdir(parents=True, exist_ok=True)
    q = np.random.default_rng(0).random((45, 4))
    frames = [Image.new("L", (640, 480), shade) for shade in (255, 0)]
    match path.suffix:
        case ".npz":
            np.savez(path, q=q)
        case ".npy":
            np.save(path, q)
        case ".gif" | ".png":
            frames[0].save(path, save_all=True, append_images=frames[1:], duration=1500, loop=0)
        case ".csv":
            rows = (f"{state},{a:.2f},{b:.2f},0,0\n" for state, (a, b, *_) in enumerate(q))
            path.write_text("state,up,down,left,right\n" + "".join(rows))
        case ".txt":
            path.write_text(".......\n.A .  .\n.     .\n.    o.\n.......\n")
        case _:
            path.write_text("<!doctype html>\n/* my thesis */\n")


def assert_refused(command, line, cause):
    before = everything()
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert everything() == before


@pytest.mark.parametrize(("line", "name"), WRITERS.items())
def test_a_foreign_file_is_replaced_only_with_force(command, line, name):
    foreign(name)
    assert_refused(command, f"{line} {name}", "--force")
    theirs = Path(name).read_bytes()
    assert command(f"{line} {name} --force").status == 0
    assert Path(name).read_bytes() != theirs
    assert command(f"{line} {name}").status == 0


@pytest.mark.parametrize(("line", "name"), WRITERS.items())
def test_a_released_output_is_replaced(command, line, name):
    source = RELEASED.parent / "format-1" if name.endswith(".npz") else RELEASED
    shutil.copy(source / name, name)
    assert command(f"{line} {name}").status == 0


@pytest.mark.parametrize(("line", "name"), WRITERS.items())
def test_a_folder_is_no_target(command, line, name):
    foreign(f"{name}/{name}")
    assert_refused(command, f"{line} {name} --force", "it is a folder")


def test_a_generated_maze_is_poises_until_it_is_edited(command):
    for seed in (7, 5000, 5001):
        line = f"generate 11 15 --seed {seed} --loops 0.2 --traps 0.1 --out map.txt"
        assert command(line).status == 0
    Path("map.txt").write_text(Path("map.txt").read_text().replace(" ", "x", 1))
    assert_refused(command, line, "--force")


def test_a_marked_array_is_replaced_by_another_answer(command):
    command("solve maze --out key.npy")
    assert command("solve maze --set slip=0.1 --out key.npy").status == 0
    assert np.array_equal(np.load("key.npy"), poise.solve("maze", slip=0.1).q)


@pytest.mark.parametrize(
    ("line", "name", "content"),
    [
        ("solve in.csv --out in.csv", "in.csv", "S,0,F"),
        ("solve in.csv --out sub/../in.csv", "in.csv", "S,0,F"),
        ("solve maze --config in.csv --out in.csv", "in.csv", "slip = 0.1"),
        ("train in.npz --out in.npz", "in.npz", "S.G"),
        ("train maze --config in.npz --out in.npz", "in.npz", ""),
        ("export in.csv --out in.csv", "in.csv", None),
        ("export in.h --out in.h", "in.h", None),
        ("report in.html --out in.html", "in.html", None),
        ("watch in.gif --gif in.gif", "in.gif", None),
        ("sweep results.csv --out .", "results.csv", SWEEP),
        ("study textbook --config report.html --out .", "report.html", ""),
    ],
)
def test_an_input_is_never_replaced(command, line, name, content):
    Path("sub").mkdir()
    Path(name).write_bytes(Path("run.npz").read_bytes() if content is None else content.encode())
    assert_refused(command, f"{line} --force", "it is an input")


def test_the_file_behind_a_task_or_a_link_is_an_input_too():
    Path("in.csv").write_text("S,0,F")
    os.link("in.csv", "alias.csv")
    with pytest.raises(poise.PoiseError, match="it is an input"):
        poise.solve(poise.Maze(Path("in.csv")), out="alias.csv", force=True)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        *FOLDERS.items(),
        ("report run.npz --out out/page.html", "page_files/figures/values-1.png"),
        *(("sweep sweep.toml --out out", n) for n in ("fresh.csv", "pieces.jsonl", "report.html")),
    ],
)
def test_a_folder_of_foreign_files_stays_as_it_is(command, line, name):
    for other in (name, "notes.txt", "figures/photo.png"):
        foreign(f"out/{other}")
    before = everything()
    assert "--force" in command(line).err
    assert everything().items() >= before.items()


def test_a_report_clears_out_its_own_old_figures_and_no_others():
    poise.report("run.npz", "run.npz", out="page.html")
    foreign("page_files/figures/photo.png")
    poise.report("run.npz", out="page.html")
    figures = {path.name for path in Path("page_files/figures").iterdir()}
    assert {"photo.png", "values-1.svg"} <= figures
    assert not {"values-2.svg", "values-2.png"} & figures
    with Path("page_files/figures/values-1.svg").open("a") as file:
        file.write("<!-- touched up for the thesis -->")
    with pytest.raises(poise.PoiseError, match=r"values-1\.svg exists"):
        poise.report("run.npz", out="page.html")


def test_another_versions_sweep_is_set_aside_and_not_mixed_in(command):
    shutil.copytree(RELEASED / "sweep", "out")
    status, _, err = command("sweep sweep.toml --out out")
    assert (status, "older-1" in err) == (0, True)
    for old in (RELEASED / "sweep").iterdir():
        assert Path("out/older-1", old.name).read_bytes() == old.read_bytes()
    assert "older" not in command("sweep sweep.toml --out out").err


def test_a_place_that_cannot_be_written_is_found_before_learning(command, monkeypatch):
    assert_refused(command, "train maze --out run.npz/below.npz", "cannot write")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: type("usage", (), {"free": 1000}))
        assert_refused(command, "train maze", "no room")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "exists", lambda _: False)  # as on a drive that is not there
        assert_refused(command, "train maze --out new.npz", "no such drive")


def test_a_run_whose_place_is_lost_while_it_learns_goes_elsewhere(command, monkeypatch):
    def locked(draft, target, replace=Path.replace):
        if target.name == "run.npz":
            raise PermissionError(errno.EACCES, "another program is using it")
        return replace(draft, target)

    before = Path("run.npz").read_bytes()
    monkeypatch.setattr(Path, "replace", locked)
    status, out, err = command("train maze --out run.npz")
    assert (status, "The run is in run-1.npz instead" in err, "Saved run-1" in out) == (1, 1, 1)
    assert Path("run.npz").read_bytes() == before
    assert np.array_equal(poise.load("run-1.npz").q, poise.train("maze", out="run.npz").q)
    assert Path("run-2.npz").exists()


def test_a_full_disk_leaves_no_empty_file(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before, run = everything(), poise.load("run.npz")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(poise.PoiseError, match="No space left"):
        run.save()
    assert everything() == before


ENDLESS = "train maze --preset textbook --steps 1e11 --out long.npz"
SCRIPT = """
import poise, threading
poise.train("maze", preset="textbook")
threading.Timer(0.3, print, [""]).start()
poise.train("maze", preset="textbook", steps=1e11, out="long.npz")
"""


@posix
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("SIGTERM", ["-m", "poise", *ENDLESS.split()]),
        ("SIGHUP", ["-m", "poise", *ENDLESS.split()]),
        ("SIGTERM", ["-c", SCRIPT]),
    ],
)
@pytest.mark.long
def test_a_run_that_is_told_to_end_is_saved_first(name, arguments):
    number = getattr(signal, name)
    with subprocess.Popen(
        [sys.executable, "-u", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        time.sleep(1)
        if name == "SIGHUP":  # the terminal is gone, and the shell passes its own signal on too
            process.stderr.close()
            process.send_signal(number)
        process.send_signal(number)
        assert process.wait(30) == -number
    steps = int(poise.load("long.npz").steps[0]) + 1000
    unbroken = poise.train("maze", preset="textbook", steps=steps)
    assert np.array_equal(poise.resume("long.npz", steps=steps).q, unbroken.q)


@posix
def test_a_run_whose_pipe_closes_is_saved():
    line = [sys.executable, "-m", "poise", *ENDLESS.split(), "--log", "episodes"]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as process:
        process.stdout.read(1000)
        process.stdout.close()
    assert poise.load("long.npz").episodes[0] > 10


@posix
@pytest.mark.parametrize("module", ["typer", "numba"])
def test_ctrl_c_in_an_import_ends_quietly(module):
    Path("site-packages").mkdir()
    Path(f"site-packages/{module}.py").write_text(
        "import signal\n"
        "try:\n    signal.raise_signal(signal.SIGINT)\n"
        "except KeyboardInterrupt:\n    raise ImportError('as NumPy does')\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "poise", "train", "maze"],
        capture_output=True,
        env=os.environ | {"PYTHONPATH": "site-packages"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")
