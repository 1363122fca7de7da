"""A job that is too small to repay compiling runs in plain Python, and nothing else differs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import poise
from poise.compile import Kernel

LESSON = "train maze --preset textbook --json --show-q"


def test_the_first_lesson_compiles_nothing_and_has_the_compiled_table(command, compiled):
    line = [sys.executable, "-m", "poise", *LESSON.split()]
    first = subprocess.run(
        line, capture_output=True, text=True, env=os.environ | {"NUMBA_CACHE_DIR": "cache"}
    )
    assert first.stderr == ""
    assert not list(Path("cache").rglob("*.nbc"))
    plain, fast = json.loads(first.stdout), json.loads(command(LESSON).out)
    assert np.any(plain["q"])
    for key in ("q", "runs", "optimum"):
        assert plain[key] == fast[key]


@pytest.mark.parametrize("task", ["maze", "four-by-three", "cliff", "gym:FrozenLake-v1"])
@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
def test_a_solution_has_the_same_bits_either_way(task, method, monkeypatch):
    found = []
    for repays in (True, False):
        monkeypatch.setattr(Kernel, "repays", lambda *_, answer=repays: answer)
        monkeypatch.setattr(Kernel, "plainly", lambda *_: np.errstate(all="ignore"))
        solution = poise.solve(task, method=method)
        found.append(repr((solution.as_dict(), solution.q)))
    assert found[0] == found[1]


def test_a_run_that_turns_out_long_goes_on_compiled(monkeypatch):
    options = {"preset": "textbook", "steps": 500, "seeds": 2}
    answers = iter([False] * 3)
    monkeypatch.setattr(Kernel, "plainly", lambda *_: np.errstate())
    run = poise.prepare("maze", **options)
    monkeypatch.setattr(Kernel, "repays", lambda *_: next(answers, True))
    run.learn()
    assert next(answers, None) is None
    assert 0 < run.seconds < 1, "the compiler's time is left out"
    assert np.array_equal(run.q, poise.train("maze", compiled=False, **options).q)


def test_small_jobs_add_up_until_compiling_repays(monkeypatch):
    @Kernel
    def double(number):
        return 2 * number

    monkeypatch.setattr("poise.compile.kernel.is_cached", lambda _: False)
    clock = iter(np.arange(0, 100, 0.15))
    monkeypatch.setattr("poise.compile.kernel.perf_counter", lambda: next(clock))
    assert double.repays(10**9, 1)
    for _ in range(2):  # each takes 0.15 s, and compiling about 0.2
        assert not double.repays(1, 1)
        assert double.sized(1)(21) == 42
    assert double.repays(1, 1)


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("maze", {"seeds": 1000}),
        ("maze", {"algo": "psrl"}),
        (poise.Maze(poise.generate(101, 101)), {}),
        ("gym:CartPole-v1", {"steps": 10}),
    ],
    ids=["many seeds", "a planner", "a large table", "a plant, which would round otherwise"],
)
def test_what_is_always_compiled(task, options):
    assert poise.prepare("maze", preset="textbook").process.brief
    assert not poise.prepare(task, preset="textbook", **options).process.brief
