"""What only Windows shows: drives, reserved names, locked files, and its own signals."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import poise

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows")
LESSON = {"preset": "textbook", "episodes": 5}


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("Q:\\run.npz", "no such drive"),
        *(
            (name, "Windows allows no")
            for name in ("12:30.npz", "why?.npz", "aux.npz", "con/a.npz")
        ),
    ],
)
def test_an_impossible_place_is_refused_before_learning(place, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.train("maze", preset="textbook", steps=10**13, out=place)
    assert not os.listdir()


def test_backslashes_spaces_and_chinese_in_a_path():
    poise.train("maze", out=f"{os.getcwd()}\\我的 文档\\迷宫.NPZ", **LESSON)
    assert poise.load("我的 文档/迷宫.npz").episodes[0] == 5


def test_a_run_file_that_gets_locked_is_kept_and_the_new_run_goes_beside_it(command):
    poise.train("maze", out="run.npz", **LESSON)
    with open("run.npz", "rb"):  # it can be opened again, but not replaced
        status, _, err = command("train maze --preset textbook --episodes 7 --out run.npz")
    assert status == 1
    assert "another program has it open" in err
    assert [poise.load(name).episodes[0] for name in ("run.npz", "run-1.npz")] == [5, 7]


def test_a_table_that_excel_holds_stops_the_report_before_anything_changes():
    import _winapi

    poise.report(poise.train("maze", **LESSON), out="page.html")
    before = Path("page.html").read_bytes()
    place, shares_reading = "page_files/data/summary.csv", 1
    handle = _winapi.CreateFile(
        place, _winapi.GENERIC_READ, shares_reading, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    with pytest.raises(poise.PoiseError, match=r"summary\.csv.*another program has it open"):
        poise.report(poise.train("maze", seeds=2, **LESSON), out="page.html")
    _winapi.CloseHandle(handle)
    assert Path("page.html").read_bytes() == before


@pytest.mark.parametrize("name", ["SIGINT", "SIGBREAK"])
def test_ctrl_c_and_a_closed_window_save_the_run(name):
    """A console raises these on a thread of its own."""
    program = f"""
import os, signal, sys, threading, time
from poise.__main__ import main
def press():
    while not os.path.exists("now"):
        time.sleep(0.1)
    signal.raise_signal(signal.{name})
threading.Thread(target=press, daemon=True).start()
main()
"""
    line = [
        "train",
        "maze",
        "--preset",
        "textbook",
        "--seeds",
        "2",
        "--steps",
        "1e12",
        "--out",
        "run.npz",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-u", "-c", program, *line], **pipes) as process:
        next(line for line in process.stderr if line.startswith("learning"))
        Path("now").touch()
        assert "poise resume run.npz" in process.communicate(timeout=30)[1]
    assert process.returncode != 0
    assert poise.load("run.npz").steps.min() > 0
