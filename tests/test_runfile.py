import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import poise


@pytest.fixture
def saved():
    return poise.train("maze", preset="textbook", seeds=2, algo="sarsa").save("run.npz")


def test_a_run_comes_back_whole(balanced):
    loaded = poise.load(balanced.save("run.npz"))
    assert (loaded.settings, loaded.seconds) == (balanced.settings, balanced.seconds)
    assert np.array_equal(loaded.q, balanced.q)
    assert np.array_equal(loaded.curve(3), balanced.curve(3))
    with np.load("run.npz", allow_pickle=False) as file:
        assert json.loads(file["poise"].item())["format"] == 2
        assert np.array_equal(file["q"], balanced.q)


def test_a_run_file_holds_its_map():
    Path("map.txt").write_text("A  o")
    poise.train("map.txt", out="run.npz")
    Path("map.txt").unlink()
    assert poise.evaluate("run.npz").scores == [(100, 3, 1)]


def test_a_run_without_a_name_overwrites_nothing(command):
    Path("maze-q-learning-1.npz").write_text("mine")
    files = [json.loads(command("train maze --json").out)["file"] for _ in range(2)]
    assert files == ["maze-q-learning-2.npz", "maze-q-learning-3.npz"]
    assert Path("maze-q-learning-1.npz").read_text() == "mine"


KILLED_WHILE_SAVING = """
import os, numpy, poise
def half_written(file, **arrays):
    file.write(b"PK" * 1000)
    file.flush()
    os._exit(9)
numpy.savez = half_written
poise.prepare("maze").save("run.npz")
"""


def test_a_kill_while_saving_leaves_the_older_file_whole(saved):
    before = saved.read_bytes()
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING]).returncode == 9
    assert saved.read_bytes() == before


def edit_header(arrays, **changes):
    arrays["poise"] = np.bytes_(json.dumps(json.loads(arrays["poise"].item()) | changes))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda arrays: arrays.pop("poise"), "not a Poise run file"),
        (lambda arrays: arrays.pop("q"), "'q' does not fit"),
        (lambda arrays: arrays.update(q=arrays["q"][:, :9]), "'q' does not fit"),
        (lambda arrays: arrays.update(q=np.array([print])), "not a Poise run file"),
        (lambda arrays: arrays["state"].fill(45), "'state' is out of range"),
        (lambda arrays: arrays["next_action"].fill(-1), "'next_action' is out of range"),
        (lambda arrays: edit_header(arrays, format=99), "format 99"),
        (lambda arrays: edit_header(arrays, settings=[]), "header is incomplete"),
        (lambda arrays: edit_header(arrays, task={"name": "run.npz"}), "unknown task"),
    ],
)
def test_a_damaged_file_is_refused(saved, damage, cause):
    arrays = dict(np.load(saved))
    damage(arrays)
    np.savez(saved, **arrays)
    with pytest.raises(poise.PoiseError, match=cause):
        poise.load(saved)


def test_a_cut_or_changed_file_is_refused(saved):
    whole = saved.read_bytes()
    for content in (b"", whole[:-30], whole[:2000] + b"x" + whole[2001:]):
        saved.write_bytes(content)
        with pytest.raises(poise.PoiseError, match="damaged"):
            poise.load(saved)


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("fixtures/*/*.npz")), ids=lambda path: path.name
)
def test_a_file_of_a_released_format_opens_and_resumes(path):
    half, stored = poise.load(path), np.load(path)
    assert np.array_equal(half.q, stored["q"])
    assert half.settings.items() >= json.loads(stored["poise"].item())["settings"].items()
    returns, lengths, _ = stored["curves"][1, : stored["episodes"][1]].T
    assert np.array_equal((half.curve(1).returns, half.curve(1).lengths), (returns, lengths))
    assert not half.finished
    resumed = poise.resume(half)
    assert resumed.steps.tolist() == [2001, 2001]
    assert np.array_equal(resumed.curve(1).lengths[: len(lengths)], lengths)
    assert np.array_equal(resumed.q, poise.resume(half.learn(until=0.9).save()).q)


def test_a_released_trace_goes_on_from_its_newest_step():
    arrays = poise.load(
        Path(__file__).parent / "fixtures/format-1/cartpole.npz"
    ).process.memory.arrays
    step_sizes = arrays["trace_shares"].sum(axis=2)  # which fall with every step
    assert step_sizes.argmin(axis=1).tolist() == arrays["trace_newest"].tolist()


def test_a_released_file_keeps_its_meaning_and_loses_its_guesses():
    folder = Path(__file__).parent / "fixtures/format-1"
    successes = [
        poise.evaluate(folder / name).scores[0].success for name in ("mdp.npz", "lake.npz")
    ]
    assert successes[0] is None
    assert 0 <= successes[1] <= 1
    assert poise.load(folder / "edges.npz").task.layout.cells.shape == (1, 5)
    lake = poise.load(folder / "lake.npz")
    assert lake.q[0, 15].all()
    assert not lake.table(0)[15].any()
