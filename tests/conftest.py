import gc
import os
import shlex
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import matplotlib
import pytest
from hypothesis import settings
from pages import AWKWARD

import poise
from poise.cli.main import execute

gc.set_threshold(100_000)  # as the command does: compiling makes many objects, and little garbage
matplotlib.use("agg")  # no window, whatever the system has
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setitem(os.environ, "COLUMNS", "100")


@pytest.fixture
def command(capsys):
    """Run a command line in this process."""

    def run(line):
        capsys.readouterr()
        status = execute(shlex.split(line))
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def uncompiled(monkeypatch):
    """The learning loop as plain Python, for short runs of many kinds."""
    monkeypatch.setattr("poise.engine.training.Training.compiled", False)


@pytest.fixture
def compiled(monkeypatch):
    """Machine code even for a small job, so that a comparison with plain Python is one."""
    monkeypatch.setattr("poise.compile.Kernel.repays", lambda *_: True)


@pytest.fixture(scope="session")
def balanced():
    """A few default cart-pole controllers, on seeds that no recipe was tuned on."""
    return poise.train("cartpole", seeds=4, seed=500)


class Written(NamedTuple):
    page: Path
    folder: Path  # of its figures and data
    report: "poise.Report"


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    rig = {"track_limit": 0.35, "sample_time": 0.005}
    plan = {"learners": ["sarsa", "lspi", "textbook", "lqr"], "angles": [3, 6], "vary": "pole_mass"}
    report = poise.study("pendulum", out=folder, seeds=3, values=[0.05, 0.3], **rig, **plan)
    return Written(folder / "report.html", folder, report)


@pytest.fixture(scope="session")
def mazes(tmp_path_factory):
    """Two runs, whose names are hard to write."""
    folder = tmp_path_factory.mktemp("mazes")
    paths = [folder / f"{name}.npz" for name in (AWKWARD, "迷宫")]
    poise.train("maze", seeds=8, out=paths[0])
    poise.train("maze", preset="textbook", episodes=30, seeds=8, out=paths[1])
    report = poise.report(*paths, out=folder / "my page.html", to=["docx", "tex"])
    return Written(folder / "my page.html", folder / "my page_files", report)


@pytest.fixture(scope="session")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    grid = {"step_size": [0.01, 0.1, 0.5], "discount": [0.5, 0.99]}
    plan = {"task": "gym:FrozenLake-v1", "seeds": 6, "steps": 20_000, "grid": grid}
    return Written(folder / "report.html", folder, poise.sweep(plan, out=folder).report)


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    report = poise.study("textbook", only="3.5,4.3,6.6", out=folder, seeds=8, jobs=1)
    return Written(folder / "report.html", folder, report)


@pytest.fixture(params=["study", "mazes", "swept", "book"])
def written(request):
    """Each kind of report."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def open_tab():
    """Opens a tab of Chromium on a lab. No tab may have an error in its console."""
    from browser import chromium
    from labs import Tab

    with chromium() as browser:

        @contextmanager
        def opened(lab, address=None):
            size = {"width": 1366, "height": 768}
            with browser.new_context(
                viewport=size, permissions=["clipboard-read", "clipboard-write"]
            ) as context:
                yield (tab := Tab(lab, context.new_page()).open(address))
                assert tab.faults == []

        yield opened


@pytest.fixture
def tab(open_tab):
    from labs import served

    with served() as lab, open_tab(lab) as opened:
        yield opened
