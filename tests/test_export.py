import csv
import ctypes
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from test_extending import Linear

import poise


def compiled(run, bits=None):
    """The exported controller as a function, and the size of its object file."""
    if not shutil.which("cc"):
        pytest.skip("no C compiler")
    poise.export(run, out="controller.h", seed=run.seeds[0], bits=bits, force=True)
    Path("main.c").write_text('#include "controller.h"\n')
    strict = ["cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-O2", "-fPIC"]
    subprocess.run([*strict, "-c", "main.c"], check=True)
    subprocess.run(["cc", "-shared", "-nostdlib", "main.o", "-o", "main.so"], check=True)
    act = ctypes.CDLL(str(Path("main.so").resolve())).poise_act
    act.restype = ctypes.c_float
    return lambda state: act((ctypes.c_float * len(state))(*state)), Path("main.o").stat().st_size


def agreement(run, act, low, high):
    states, policy = np.random.default_rng(0).uniform(low, high, (10_000, len(high))), run.policy(0)
    return np.mean([abs(act(state) - policy(state)) < 1e-3 for state in states.astype(np.float32)])


@pytest.mark.parametrize(("bits", "size"), [(32, 100_000), (16, 64_000)])
def test_the_header_agrees_is_small_and_passes_the_trials(balanced, bits, size):
    act, found = compiled(balanced, bits)
    assert found < size
    for share in (1.2, 0.05):
        reach = share * np.array(balanced.settings["ranges"])
        assert agreement(balanced, act, -reach, reach) >= 0.999
    for trial in (bench := poise.evaluate(balanced).trials.benches[0]).testbed.trials():
        state, motion = trial.start, bench.testbed.altered(trial).motion
        for step in range(1000):
            push = sum(push.size for push in trial.pushes if 250 <= step < 255)
            state = motion.advance(state, act(state) + push)
            assert abs(state[0]) < 2.4, trial.name
            assert abs(state[2]) < np.radians(12), trial.name


@pytest.mark.parametrize(
    ("task", "options", "low", "high"),
    [
        ("cartpole", {"algo": "lspi", "steps": 300}, (-2, -1, -0.2, -2), (2, 1, 0.2, 2)),
        ("cartpole", {"preset": "textbook"}, (-2, -1, -0.2, -2), (2, 1, 0.2, 2)),
        ("gym:CartPole-v1", {"preset": "textbook"}, (-3, -1, -0.2, -2), (3, 1, 0.2, 2)),
        ("gym:MountainCar-v0", {}, (-1.3, -0.08), (0.7, 0.08)),
        ("swingup", {}, (-2, -3, -20, -9), (2, 3, 20, 9)),
    ],
)
def test_every_kind_of_table(task, options, low, high):
    run = poise.train(task, **{"steps": 300_000} | options)
    act, _ = compiled(run)
    assert agreement(run, act, low, high) >= 0.999
    assert act([np.nan] * len(low)) in (0, *run.setup.task.actions)


def test_a_maze_with_a_hostile_name():
    run = poise.train(poise.Maze(name="*/ #error ??/\n"))
    act, _ = compiled(run)
    assert [act([state]) for state in range(45)] == run.q[0].argmax(axis=1).tolist()


def test_the_comment_has_units_signs_and_the_sample_time(command):
    poise.train("rotary", steps=1000, seeds=2, out="run.npz")
    assert (
        command("export run.npz --format c --out arm.h --seed 1 --force").out
        == "Wrote seed 1 to arm.h\n"
    )
    comment = Path("arm.h").read_text().split("*/")[0]
    assert all(
        words in comment for words in ("arm velocity, in rad/s", "voltage in V", "every 0.01 s")
    )
    assert "must end in .csv" in command("export run.npz --format csv --out arm.h").err


@pytest.mark.parametrize("preset", ["default", "textbook"])
def test_csv_rows_lie_where_they_say(preset):
    run = poise.train("cartpole", preset=preset, steps=50_000)
    poise.export(run, out="table.csv")
    with open("table.csv") as file:
        rows = np.array(list(csv.reader(file))[1:], float)
    actions = run.q.shape[2]
    assert np.array_equal(rows[:, -1 - actions : -1], run.q[0])
    for entry, *place in rows[::7, : -1 - actions]:
        state = place if preset == "default" else np.clip(place, -9, 9).reshape(4, 2).mean(axis=1)
        entries, weights = run.setup.features.locate(tuple(state))
        assert entries[np.argmax(weights)] == entry


def test_a_controller_that_falls_is_refused_with_its_trials(command, balanced):
    run = poise.train("cartpole", preset="textbook", steps=20_000, out="poor.npz")
    status, _, err = command("export poor.npz --out poor.h")
    assert (status, Path("poor.h").exists()) == (2, False)
    assert ", ".join(poise.evaluate(run).verdicts[0].falls) in err
    assert command("export poor.npz --out poor.h --force").status == 0
    assert "It falls in" in Path("poor.h").read_text()
    balanced.save("good.npz")
    assert command("export good.npz --out good.h")[::2] == (0, "")
    assert "falls" not in Path("good.h").read_text().split("*/")[0]


def test_a_twin_that_falls_is_refused_too():
    with pytest.raises(poise.PoiseError, match="falls in 100% of the scored episodes"):
        poise.export(poise.train("gym:CartPole-v1", steps=10), out="twin.h")
    poise.export(poise.train("gym:CartPole-v1", seed=500), out="twin.h")
    assert "falls in none" in Path("twin.h").read_text()


def test_an_own_plants_header_claims_no_units_and_no_sign(command):
    poise.train(poise.Balance(Linear(20.0)), algo="q-iteration", episodes=1, out="own.npz")
    assert "has not been tried" in command("export own.npz --out own.h").err
    comment = Path("own.h").read_text().split("*/")[0]
    assert "the state of Linear.rates" in comment
    assert not any(word in comment for word in ("rad", " N,", "clockwise", "force"))
