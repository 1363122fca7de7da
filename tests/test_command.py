import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import poise


def test_train_shows_the_aids_the_path_and_the_policy(command):
    status, out, _ = command("train maze --seeds 100")
    assert status == 0
    assert "100 of 100 seeds reach the treasure in 6 steps" in out
    assert "random_starts=true" in out
    assert out.count("*") == 5
    assert "→ → → → → o ←" in out


def test_json_is_one_object(command):
    result = json.loads(command("train maze --preset textbook --seeds 3 --seed 7 --json").out)
    assert [run["seed"] for run in result["runs"]] == [7, 8, 9]
    assert result["steps"] == sum(run["steps"] for run in result["runs"])
    assert result["seconds"] > 0
    assert result["runs"][0].keys() >= {"episodes", "return", "length", "success"}
    textbook = {"step_size": 0.1, "discount": 0.9, "epsilon": 0.1, "episodes": 200, "max_steps": 30}
    assert result["settings"].items() >= textbook.items()
    assert json.loads(command(f"evaluate {result['file']} --json").out)["runs"] == result["runs"]


def test_set_overrides_the_config_file(command):
    Path("rig.toml").write_bytes(
        b'\xef\xbb\xbfpole_mass = 0.2\r\ninertia = "rod"\r\nfriction = 1\r\n'
    )
    line = "list cartpole --config rig.toml --set friction=.3 --set bins=5,5,7,7 --json"
    listed = json.loads(command(line).out)
    values = [listed[name]["value"] for name in ("pole_mass", "inertia", "friction", "bins")]
    assert values == [0.2, "rod", 0.3, [5, 5, 7, 7]]
    assert listed["pole_mass"]["unit"] == "kg"


def test_list(command):
    assert all(name in command("list").out for name in ("cartpole", "sarsa", "textbook"))
    assert re.search(r"cart_mass = 1.096 \[kg\]", command("list cartpole").out)


def test_the_logs_show_the_run_that_would_have_been_made(command):
    plain = poise.train("maze", preset="textbook", episodes=20)
    out = command("train maze --preset textbook --episodes 20 --log episodes --out a.npz").out
    lengths = re.findall(r"episode \d+: (\d+) steps, reward (?:0|100)\n", out)
    assert list(map(float, lengths)) == plain.curve().lengths.tolist()
    out = command("train maze --preset textbook --episodes 20 --log steps --out b.npz").out
    assert out.count("Q = ") == plain.steps[0]
    assert re.search(r"-> \(2,6\)   Q = 0 \+ 0.1 \* \(100 \+ 0.9 \* 0 - 0\) = 10\n", out)
    assert (poise.load("a.npz").q == plain.q).all()
    assert (poise.load("b.npz").q == plain.q).all()


def test_show_q(command):
    assert re.search(
        r"10 +\(1,1\) +53.144 +59.049 +53.144 +59.049", command("train maze --show-q").out
    )


def test_evaluate_reports_the_trials(command, balanced):
    balanced.save("run.npz")
    assert "4 of 4 seeds pass all 14 standard trials" in command("evaluate run.npz").out
    assert "angle -10 deg (4)" in command("evaluate run.npz --set force_limit=1").out


def test_watch_a_maze(command):
    command("train maze --preset textbook --episodes 30 --out run.npz")
    run = poise.load("run.npz")
    frames = command("watch run.npz").out
    assert frames.count("A") == poise.evaluate(run).scores[0].length + 1
    frames = command("watch run.npz --learning --every 1").out
    assert frames.count("episode") == run.steps[0]
    assert command("watch run.npz --learning --gif maze.gif --delay 0.05").status == 0
    with Image.open("maze.gif") as gif:
        assert gif.n_frames > 100
        assert gif.info["duration"] == 50


def test_watch_a_pendulum(command, balanced):
    balanced.save("run.npz")
    out = command("watch run.npz --seed 501").out
    assert "angle  +8.0 deg" in out
    assert "t 10.00 s" in out
    command("watch run.npz --gif pole.gif")
    with Image.open("pole.gif") as gif:
        assert gif.n_frames == 251


def test_a_legacy_code_page_gets_ascii_drawings_and_whole_names():
    Path("迷路.txt").write_text("....\n.Ao.\n.  .\n....")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, "-m", "poise", "train", "迷路.txt"], capture_output=True, env=environment
    )
    assert done.returncode == 0
    text = done.stdout.decode()
    assert "##> o ##" in text
    assert "Saved 迷路-q-learning-1.npz" in text
    assert text.replace("迷路", "").isascii()


def test_help_imports_nothing_heavy():
    program = "import sys; from poise.cli.main import execute; execute([]); print(*sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "Usage: poise" in out
    assert not {"numpy", "numba", "pydantic"} & set(out.split())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train mase", "did you mean maze?"),
        ("train missing.txt", "no such file"),
        ("train .", "cannot read"),
        ("train maze --algo sarza", "did you mean sarsa?"),
        ("train maze --preset best", "unknown preset"),
        ("train maze --seeds 0", "seeds cannot be 0"),
        ("train maze --seeds many", "--seeds"),
        ("train maze --seed -1", "seed cannot be -1"),
        ("train maze --jobs 0", "jobs cannot be 0"),
        ("train maze --steps 5 --episodes 5", "not both"),
        ("train maze --steps -5", "steps cannot be -5"),
        ("train maze --frobnicate", "--frobnicate"),
        ("train maze --set epsilon", "KEY=VALUE"),
        ("train maze --set epsilom=0.1", "did you mean epsilon?"),
        ("train maze --set epsilon=2", "less than or equal to 1"),
        ("train maze --set epsilon=nan", "epsilon cannot be nan"),
        ("train maze --set epsilon=true", "not a switch"),
        ("train maze --set epsilon=0 --set epsilon=1", "given twice"),
        ("train maze --set seeds=3", "not a setting"),
        ("train maze --set pole_mass=1", "unknown setting 'pole_mass'"),
        ("train maze --set trace_length=5", "needs trace_decay"),
        ("train maze --set epsilon_end=0", "epsilon_schedule=linear or"),
        ("train maze --set epsilon_schedule=exponential", "neither start nor end at 0"),
        ("train maze --set mirror=true", "symmetric"),
        ("train maze --config missing.toml", "cannot read"),
        ("train maze --out notes.txt", "must end in .npz"),
        ("train maze --json --log steps", "--log"),
        ("train cartpole --set cart_mass=-1", "cart_mass cannot be -1"),
        ("train cartpole --set inertia=bar", "'rod'"),
        ("train cartpole --set bins=5,5", "bins needs 4 items"),
        ("train cartpole --set bins=1000,1000,1000,1000", "limit is 4 GiB"),
        ("train cartpole --set ranges=1,1,0,1", "ranges"),
        ("train cartpole --set edges=[0],[0],[0],[0]", "needs table=cells"),
        ("train cartpole --preset textbook --set edges=[1,0],[0],[0],[0]", "must rise"),
        ("train cartpole --set force_levels=0,1", "symmetric"),
        ("train gym:CartPole-v1 --set pole_mass=1", "unknown setting"),
        ("evaluate missing.npz", "cannot read"),
        ("list --set epsilon=1", "need a task"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(command, line, cause):
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not os.listdir()


def test_a_choice_is_read_in_either_case(command):
    Path("rig.toml").write_text('integrator = "Euler"\ninertia = "ROD"')
    out = command("analyze cartpole --config rig.toml").out
    assert "integrator=euler" in out
    assert "inertia=rod" in out


@pytest.mark.parametrize("spelling", ["1e3", "1_000", "1,000", "1000.0"])
def test_a_count_in_any_spelling(command, spelling):
    assert (
        json.loads(command(f"train maze --steps {spelling} --seeds 2e0 --json").out)["steps"]
        == 2000
    )
    assert "not a whole number" in command("train maze --steps 1,5").err


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("train cartpole --set track_length=1", "or track_limit?"),
        ("train maze --alpha 0.5", "--set NAME=VALUE"),
    ],
)
def test_a_likely_slip_gets_its_hint(command, line, hint):
    assert hint in command(line).err
