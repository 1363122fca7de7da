import csv
import ctypes
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import gymnasium
import numpy as np
import optuna
import pytest
from scipy import stats
from test_extending import Damped

import poise
from poise.domains.gym.table import TAXI
from poise.engine.loop import advance
from poise.evaluation.statistics import Comparison, Estimate, improvement

SWEEP = """
task = "pond.txt"
seeds = 40
preset = "textbook"
steps = 60_000
[set]
slip = 0.3
[grid]
algo = ["q-learning", "sarsa"]
step_size = [0.02, 0.05, 0.1, 0.2, 0.4, 0.8]
epsilon = [0.05, 0.1, 0.2, 0.4]
"""
WINE = sys.platform == "win32" and hasattr(ctypes.cdll.ntdll, "wine_get_version")
dask = pytest.mark.skipif(WINE, reason="Dask's own connections hang under Wine")


def write_sweep(folder, text=SWEEP):
    Path(folder, "pond.txt").write_text("SFFF\nFHFH\nFFFH\nHFFG")
    Path(folder, "sweep.toml").write_text(text)
    return Path(folder, "sweep.toml")


def results(folder):
    return [Path(folder, name).read_bytes() for name in ("results.csv", "fresh.csv")]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    return poise.sweep(write_sweep(folder), out=folder / "out", jobs=1), results(folder / "out")


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def pieces():
    journal = Path("out/pieces.jsonl")
    return journal.read_bytes().count(b"\n") if journal.exists() else 0


@contextmanager
def started(*arguments, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-m", *arguments], **quiet, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


def test_rows_are_those_of_single_runs_in_a_fixed_order(unbroken):
    sweep, (table, fresh) = unbroken
    rows = list(csv.DictReader(table.decode().splitlines()))
    assert [int(row["seed"]) for row in rows] == list(range(40)) * 48
    assert [row["epsilon"] for row in rows[:200:40]] == ["0.05", "0.1", "0.2", "0.4", "0.05"]
    last = {"algo": "sarsa", "step_size": 0.8, "epsilon": 0.4}
    common = {"preset": "textbook", "steps": 60_000, "slip": 0.3}
    run = poise.train(sweep.plan.task, seed=39, **last, **common)
    assert float(rows[-1]["return"]) == poise.evaluate(run).scores[0].returns

    again = poise.train(sweep.plan.task, seed=40, seeds=40, **sweep.winner, **common)
    returns = [score.returns for score in poise.evaluate(again).scores]
    assert sweep.score.value == pytest.approx(stats.trim_mean(returns, 0.25))
    assert fresh.count(b"\n") == 1 + 2 * 40
    assert {"learning", "sensitivity", "heat-step_size-epsilon"} <= sweep.report.figures.keys()


@pytest.mark.long
def test_two_cores_give_the_same_and_nothing_compiles_again(unbroken, command):
    compiled = len(advance._compiled)
    write_sweep(".", SWEEP)
    facts = json.loads(command("sweep sweep.toml --out out --jobs 2 --json").out)
    assert results("out") == unbroken[1]
    assert facts["winner"] == unbroken[0].winner
    assert len(advance._compiled) == compiled
    assert json.loads(command("sweep sweep.toml --out out --json").out)["steps"] == 0


def test_a_killed_command_loses_nothing(unbroken):
    with started("poise", "sweep", write_sweep("."), "--out", "out"):
        until(lambda: pieces() > 10)
    kept = Path("out/pieces.jsonl").read_bytes()
    Path("out/pieces.jsonl").write_bytes(kept + b'\n["cut sho')
    assert pieces() < 90
    assert poise.sweep("sweep.toml", out="out").steps < unbroken[0].steps
    assert results("out") == unbroken[1]
    assert Path("out/pieces.jsonl").read_bytes().startswith(kept)


@dask
@pytest.mark.long
def test_a_cluster_gives_the_same_though_a_worker_is_killed(unbroken):
    address, elsewhere = free_address(), Path("elsewhere")
    elsewhere.mkdir()  # the workers cannot see the map
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    worker = "dask", "worker", address, "--nthreads", "1", "--no-nanny", *local
    with (
        started("dask", "scheduler", "--port", address.rsplit(":")[-1], *local),
        started(*worker, cwd=elsewhere) as doomed,
        started(*worker, cwd=elsewhere),
        started(
            "poise", "sweep", write_sweep("."), "--out", "out", "--scheduler", address
        ) as sweep,
    ):
        until(lambda: pieces() > 10)
        doomed.kill()
        assert pieces() < 90
        assert sweep.wait(120) == 0
    assert results("out") == unbroken[1]


@dask
def test_an_unreachable_scheduler_is_an_error(command, monkeypatch):
    monkeypatch.setattr("poise.experiments.sweeps.executors.PATIENCE", 1)
    status, _, err = command(f"sweep {write_sweep('.')} --scheduler {free_address()}")
    assert (status, err.count("\n")) == (2, 1)
    assert "no Dask scheduler answers" in err


def test_a_changed_sweep_is_not_mixed_in(command):
    text = 'task = "pond.txt"\nseeds = 2\nsteps = 100\n[grid]\nepsilon = [0.1, 0.2]\n'
    assert command(f"sweep {write_sweep('.', text)}").status == 0
    before = results("sweep-results")
    assert command(f"sweep {write_sweep('.', '# a remark' + chr(10) + text)}").status == 0
    assert (
        "a different sweep" in command(f"sweep {write_sweep('.', text.replace('100', '99'))}").err
    )
    write_sweep(".", text)
    Path("pond.txt").write_text("SFG")
    assert "a different sweep" in command("sweep sweep.toml").err
    assert results("sweep-results") == before


def test_a_search_is_repeatable_and_finds_the_better_end():
    search = {
        "trials": 24,
        "step_size": {"low": 1e-4, "high": 0.5, "log": True},
        "epsilon": [0.1, 0.9],
    }
    plan = {
        "task": f"gym:{TAXI}",
        "preset": "textbook",
        "seeds": 4,
        "steps": 100_000,
        "search": search,
    }
    one, two = poise.sweep(plan, jobs=1), poise.sweep(plan, jobs=2)
    assert one.rows() == two.rows()
    assert len(one.points) == 24
    assert one.winner["step_size"] > 0.1


@pytest.mark.parametrize(
    "file", sorted((Path(__file__).parents[1] / "examples/sweeps").glob("*")), ids=lambda f: f.name
)
@pytest.mark.long
def test_the_example_files(file):
    assert len(poise.sweep(file, steps=200).points) > 5


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("seeds", "seds"), "did you mean seeds?"),
        (("epsilon", "epsilom"), "did you mean epsilon?"),
        (("[0.05, 0.1, 0.2, 0.4]", "[]"), "at least one value"),
        (("[0.05, 0.1, 0.2, 0.4]", "0.1"), "needs a list"),
        (("0.4]\n", "0.2]\n"), "twice"),
        (("0.8]", "8]"), "step_size cannot be 8"),
        (('"sarsa"', '"prioritized-sweeping"'), "at algo=prioritized-sweeping"),
        (("slip = 0.3", "epsilon = 0.3"), "given twice"),
        (("slip = 0.3", "mirror = true"), "symmetric"),
        (("[grid]", "[search]"), "trials"),
        (("[grid]", "[grid"), "not valid TOML"),
        (("seeds = 40", "seeds = 0"), "seeds cannot be 0"),
        (("pond", "lake"), "no such file"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(command, change, cause):
    status, out, err = command(f"sweep {write_sweep('.', SWEEP.replace(*change))}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert sorted(os.listdir()) == ["pond.txt", "sweep.toml"]


@pytest.mark.parametrize("seeds", [10, 32])
def test_intervals_cover_about_95_per_cent(seeds):
    truth = stats.expon.expect(lb=stats.expon.ppf(0.25), ub=stats.expon.ppf(0.75), conditional=True)
    estimates = map(Estimate.of, np.random.default_rng(1).exponential(size=(600, seeds)))
    assert np.mean([e.low < truth < e.high for e in estimates]) == pytest.approx(0.95, abs=0.025)


def test_contests_cover_the_true_chance_and_seldom_cry_wolf():
    assert improvement(np.array([1.0, 2, 3]), np.array([2.0, 2])) == 0.5
    samples = np.random.default_rng(2).normal(size=(200, 2, 16))
    chances = [Comparison.of(ours + 1, theirs).chance for ours, theirs in samples]
    truth = stats.norm.cdf(1 / np.sqrt(2))
    assert np.mean([c.low < truth < c.high for c in chances]) == pytest.approx(0.95, abs=0.04)
    assert np.mean([Comparison.of(*pair).decided for pair in samples]) <= 0.07


def test_a_report_says_whether_runs_differ(command):
    for name, steps, seed in (("a", 3000, 0), ("b", 3000, 100), ("long", 500_000, 0)):
        poise.train("gym:FrozenLake-v1", seeds=20, seed=seed, steps=steps, out=f"{name}.npz")
    assert "these seeds cannot tell" in command("report a.npz b.npz").out
    assert "long is better than a" in command("report a.npz long.npz").out


def test_a_sweep_runs_the_users_own_environment_and_rule():
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    env = gymnasium.wrappers.TransformReward(lake, lambda reward: 7 * reward)
    common = {
        "seeds": np.int64(2),
        "steps": 3000,
        "set": {"initial_value": np.float32(7), "step_size": 1, "discount": 0.9},
    }
    plan = {"task": env, "grid": {"algo": ["sarsa", Damped(1.0)]}} | common
    rows = poise.sweep(plan, out="out").rows()[1:]
    assert [row[3:5] for row in rows] == [[7, 6]] * 4
    assert rows[-1][1] == "Damped(share=1.0)"
    plan["task"] = gymnasium.wrappers.TransformReward(lake, lambda reward: 5 * reward)
    assert poise.sweep(plan, out="out").rows()[-1][3] == 5  # no journal can tell the two apart
    with pytest.raises(poise.PoiseError, match="cannot travel"):
        poise.sweep(plan, scheduler="tcp://127.0.0.1:1")


def test_numpy_numbers_in_a_sweep():
    grid = {"episodes": list(np.arange(1, 3)), "goal": np.array([[1, 2], [1, 3]])}
    plan = {"task": "maze", "seeds": 2.0, "seed": np.int32(5), "grid": grid}
    assert json.dumps(poise.sweep(plan, out="out").as_dict())


@pytest.mark.parametrize("theirs", ["0.0.9", None])
@dask
def test_a_worker_with_another_poise_is_refused(monkeypatch, theirs):
    from distributed import Client

    if theirs:
        monkeypatch.setattr("poise.version.version", lambda: theirs)
    else:
        monkeypatch.setitem(sys.modules, "poise.version", None)
    plan = {"task": "maze", "seeds": 1, "grid": {"epsilon": [0.1]}}
    with (
        Client(processes=False, n_workers=1, dashboard_address=None) as client,
        pytest.raises(poise.PoiseError, match=f"a worker has .*{theirs or 'older'}"),
    ):
        poise.sweep(plan, scheduler=client)


def test_a_search_leaves_none_of_its_samplers_main_settings_to_optuna(monkeypatch):
    given, sampler = {}, optuna.samplers.TPESampler
    monkeypatch.setattr(optuna.samplers, "TPESampler", lambda **kw: given.update(kw) or sampler())
    search = {"trials": 2, "epsilon": [0.1, 0.5]}
    poise.sweep({"task": "maze", "preset": "textbook", "episodes": 2, "seeds": 1, "search": search})
    assert given.keys() >= {"seed", "multivariate", "constant_liar", "n_startup_trials"}
