import gc
import os
import shlex
from typing import NamedTuple

import pytest
from hypothesis import settings

import poise
from poise.cli.main import execute

gc.set_threshold(100_000)  # as the command does: compiling makes many objects, and little garbage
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


@pytest.fixture(scope="session")
def balanced():
    """A few default cart-pole controllers, on seeds that no recipe was tuned on."""
    return poise.train("cartpole", seeds=4, seed=500)
