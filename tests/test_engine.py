import os
import signal
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from toys import Toy

import poise
from poise.compile.random import EPOCH
from poise.engine.curves import BINS, SINGLE
from poise.engine.process import finish

RUNS = {
    "maze": {"task": "maze", "preset": "textbook", "algo": "sarsa"},
    "traps": {"task": poise.Maze("A x \n  xo\n  x "), "preset": "textbook"},
    "cartpole": {"task": "cartpole", "steps": 20_000},
    "twin": {"task": "gym:CartPole-v1", "preset": "textbook", "episodes": 300},
}


def memory(run, index=slice(None)):
    return {name: array[index].tobytes() for name, array in run.process.memory.arrays.items()}


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.long
def test_a_seed_learns_the_same_alone_or_in_company(name):
    alone = poise.train(seed=41, **RUNS[name])
    for jobs in (1, 2):
        company = poise.train(seeds=64, jobs=jobs, **RUNS[name])
        assert memory(company, 41) == memory(alone, 0)
    assert len({table.tobytes() for table in company.q}) == 64
    assert len(set(alone.curve().lengths)) > 3


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.long
def test_a_run_stopped_halfway_finishes_the_same_in_a_new_process(name):
    whole, half = poise.train(seeds=3, **RUNS[name]), poise.prepare(seeds=3, **RUNS[name])
    for index in range(2):
        stepper = half.process.stepper(index)
        finish(stepper, whole.episodes[index] // 2)
        for _ in range(3):
            stepper.advance(1)
    assert not half.finished
    subprocess.run([sys.executable, "-m", "poise", "resume", half.save()], check=True)
    (file,) = Path().glob("*.npz")
    assert memory(poise.load(file)) == memory(whole)


def test_each_seed_stops_exactly_at_its_budget():
    assert set(poise.train("maze", seeds=40, steps=1234).steps) == {1234}
    run = poise.train("maze", preset="textbook", seeds=40, episodes=17)
    assert set(run.episodes) == {17}
    assert run.steps.tolist() == [run.curve(index).lengths.sum() for index in range(40)]


def test_a_larger_budget_goes_on_from_where_the_run_was():
    short = poise.train("maze", preset="textbook", seeds=3, episodes=50, out="run.npz")
    poise.resume("run.npz", episodes=200)
    longer = poise.load("run.npz")
    assert np.array_equal(longer.q, poise.train("maze", preset="textbook", seeds=3).q)
    assert longer.changes == [{"until_step": short.steps.max(), "settings": {"episodes": 50}}]
    with pytest.raises(poise.PoiseError, match="200 are already spent"):
        poise.resume("run.npz", episodes=100)


@pytest.mark.parametrize(
    "change", [{"bins": (9, 9, 7, 7)}, {"trace_length": 3}, {"force_limit": 5}]
)
def test_a_resume_cannot_change_what_the_table_means(balanced, change):
    with pytest.raises(poise.PoiseError, match="cannot change"):
        poise.resume(balanced, **change)


@pytest.mark.parametrize("episodes", [5, SINGLE + BINS, SINGLE + BINS + 1, 7777])
def test_curves_are_the_means_of_the_episodes(episodes):
    run = poise.prepare("maze", preset="textbook", epsilon=0.9, episodes=episodes)
    log, curve = np.array(list(poise.episodes(run))), run.curve()
    assert len(curve.episodes) <= SINGLE + BINS
    assert curve.episodes[:SINGLE].tolist() == log[:SINGLE, 0].tolist()
    means = [rows.mean(axis=0) for rows in np.split(log[:, 1:], curve.episodes[:-1].astype(int))]
    np.testing.assert_allclose(np.transpose([curve.lengths, curve.returns, curve.ended]), means)
    assert curve.steps[-1] == run.steps[0]


def test_memory_does_not_grow_with_steps():
    def peak(steps):
        tracemalloc.start()
        poise.train(Toy([[[(0, 1, 1)]] * 2]), steps=steps)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    poise.train(Toy([[[(0, 1, 1)]] * 2]))
    assert peak(5_000_000) < 1.5 * peak(5000)


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.long
def test_ctrl_c_saves_a_run_that_can_be_resumed():
    poise.train("maze", preset="textbook", seeds=2)  # fills the cache
    line = "-u -m poise train maze --preset textbook --seeds 2 --steps 100000000000 --out run.npz"
    with subprocess.Popen(
        [sys.executable, *line.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        assert "poise resume run.npz" in process.communicate(timeout=30)[1]
    assert process.returncode == 130
    steps = int(poise.load("run.npz").steps.max()) + 1000
    unbroken = poise.train("maze", preset="textbook", seeds=2, steps=steps)
    assert memory(poise.resume("run.npz", steps=steps)) == memory(unbroken)


@pytest.mark.parametrize("algo", ["q-learning", "sarsa", "expected-sarsa", "double-q", "dyna-q"])
@pytest.mark.parametrize("task", [poise.Maze("A x \n  xo", slip=0.2), "gym:FrozenLake-v1"], ids=str)
def test_a_finite_task_gives_the_same_bits_uncompiled(task, algo, compiled):
    options = {"algo": algo, "preset": "textbook", "steps": 300, "initial_value": 1}
    plain = poise.train(task, compiled=False, **options)
    assert memory(plain) == memory(poise.train(task, **options))


def test_a_new_epoch_has_new_draws_wherever_the_run_was_paused():
    def actions(first):
        run = poise.prepare("maze", preset="textbook", epsilon=1, steps=first + 40)
        run.steps[:] = first
        return [update.action for update in poise.updates(run)]

    assert actions(EPOCH - 20)[20:] == actions(EPOCH)[:20] != actions(0)[:20]
