"""Mutated files give a result or a clear error. POISE_MUTANTS says how many of each kind to try.

With NUMBA_BOUNDSCHECK=1 and an empty NUMBA_CACHE_DIR, a stray read in compiled code fails too.
"""

import json
import os
import random
import re
import zlib
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path

import lab_rig
import numpy as np
import pytest
from PIL import Image
from test_maps import MAPS

import poise
from poise.domains.maze.task import CLASSIC
from poise.identification.log import read_log
from poise.lab.setups import Link

MUTANTS = int(os.environ.get("POISE_MUTANTS", 300))
ODDITIES = [
    None,
    True,
    -1,
    0,
    1,
    3,
    0.5,
    1e308,
    -1e308,
    2**70,
    float("nan"),
    "",
    "x",
    [],
    [1],
    [[]],
    {},
]
SWEEP = """task = "maze"
seeds = 2
preset = "textbook"
episodes = 3
[set]
slip = 0.1
[grid]
epsilon = [0.1, 0.5]
goal = [[2, 6], [3, 3]]
"""
TRANSITIONS = """state,action,next state,probability,reward
good,run,good,0.9,100
good,run,worn,0.1,0
worn,repair,good,1,-50
worn,sell,sold,1,200
"""
FLAWS = b"dry_friction = 0.3\ndead_zone = 0.2\nmotor_lag = 0.01\ndelay = 0.02\n"
CELLS = [word.encode() for word in (*',;\t\n"-0./%= ', "e308", "e-308", "nan", "inf", "9" * 30)]


def mutants(originals, alphabet):
    generator = random.Random(0)
    for _ in range(MUTANTS):
        text = generator.choice(originals)
        for _ in range(generator.choice([1, 1, 3])):
            at, cut = generator.randint(0, len(text)), generator.choice([0, 1, 1, 3])
            added = generator.choice(
                [b"", bytes([generator.randrange(256)]), *generator.sample(alphabet, 4)]
            )
            text = text[:at] + added + text[at + cut :]
        yield text


def test_maps():
    originals = [
        text.encode() for text in (CLASSIC, "A x\n..o", *(text for text, _ in MAPS.values()))
    ]
    read = 0
    for number, text in enumerate(
        mutants(originals, [bytes([b]) for b in b'. #%oxASGFH01,;"\n\r\t\0'])
    ):
        Path("map.txt").write_bytes(text)
        with suppress(poise.PoiseError):
            places = {} if number % 2 else {"start": (0, 0), "goal": (0, 2)}
            facts = poise.evaluate(poise.train("map.txt", **places)).as_dict()
            assert facts["runs"][0]["length"] == facts["optimum"]["length"], text
            read += 1
    assert read > MUTANTS / 20


def test_sweep_files():
    words = [
        b"[",
        b"]",
        b",",
        b'"',
        b"=",
        b"\n",
        b"-",
        b"0",
        b".",
        b"{}",
        b"nan",
        b"true",
        b"[]",
        b"#",
    ]
    ran = 0
    for text in mutants(
        [SWEEP.encode(), SWEEP.replace("grid]", "search]\ntrials = 2").encode()], words
    ):
        Path("sweep.toml").write_bytes(text)
        with suppress(poise.PoiseError):
            ran += bool(poise.sweep("sweep.toml").rows())
    assert ran > MUTANTS / 100


def spared(name, originals, alphabet, read):
    """The share of mutants that give a result. The others must give a `PoiseError`."""
    results = 0
    for content in mutants(originals, alphabet):
        Path(name).write_bytes(content)
        with suppress(poise.PoiseError):
            read(name)
            results += 1
    return results / MUTANTS


def test_files_of_transitions():
    originals = [TRANSITIONS.encode(), TRANSITIONS.replace(",", ";").encode("utf-16")]
    assert spared("task.csv", originals, CELLS, lambda name: poise.solve(name).as_dict()) > 0.05


@pytest.mark.parametrize("task", ["maze", "task.csv"])
def test_tables_to_mark(task):
    Path("task.csv").write_text(TRANSITIONS)
    poise.solve(task, out="key.csv")
    originals = [Path("key.csv").read_bytes()]
    share = spared("q.csv", originals, CELLS, lambda q: poise.evaluate(q, task=task).as_dict())
    assert share > 0.05


def test_pictures():
    floor = np.array([list(row) for row in poise.generate(7, 9).splitlines()]) != "."
    floor[0, 1] = floor[-1, -2] = True
    originals = []
    for kind in ("png", "gif", "bmp", "jpeg"):
        Image.fromarray(floor.repeat(4, 0).repeat(4, 1)).convert("L").save(f"maze.{kind}")
        originals.append(Path(f"maze.{kind}").read_bytes())
    extremes = [b"\0", b"\xff", b"\x7f", b"\xff\xff\xff", b"\x01"]
    assert spared("maze.png", originals, extremes, lambda name: poise.solve(name).value) > 0.05


def test_logs():
    """They are only read, because a fit takes a second."""
    rows = lab_rig.shaken(lab_rig.drawn(3), seconds=5)
    short = Path(lab_rig.write_log("log.csv", rows)).read_bytes()
    heading, _, body = short.partition(b"\n")
    for text in mutants([heading + b"\n" + body[:100]], CELLS):
        Path("log.csv").write_bytes(text + body[100:])
        with suppress(poise.PoiseError):
            assert all(np.isfinite(column).all() for column in read_log("log.csv", {})[:4])


def test_rig_files():
    originals = [(Path(__file__).parents[1] / "examples/rig/known.toml").read_bytes() + FLAWS]
    originals = [re.sub(rb" *#.*", b"", text) for text in originals]
    share = spared("rig.toml", originals, CELLS, lambda name: poise.analyze(config=name).as_dict())
    assert share > 0.05


def test_links():
    link = Link(maze={"map": "S.G", "algos": ["sarsa"], "settings": {"epsilon": 0.5}})
    opened = 0
    for text in mutants([link.model_dump_json().encode()], CELLS):
        with suppress(poise.PoiseError):
            opened += bool(Link.read(urlsafe_b64encode(zlib.compress(text)).decode()))
    assert opened > MUTANTS / 100


def mutate(arrays, generator):
    header = json.loads(arrays["poise"].item())
    if generator.random() < 0.5:
        table = generator.choice([header, header["settings"], header["settings"], header["task"]])
        table[generator.choice(list(table))] = generator.choice(ODDITIES)
        return arrays | {"poise": np.bytes_(json.dumps(header))}
    name = generator.choice([name for name in arrays if name != "poise"])
    array = np.array(arrays[name], ndmin=1)
    if generator.random() < 0.2 or not array.size:
        return arrays | {
            name: generator.choice([array[:-1], array.T, array.astype(str), array.sum()])
        }
    extremes = (
        [np.nan, np.inf, -np.inf, 1e308, -1.0] if array.dtype == float else [-1, 2**59, 2**63 - 1]
    )
    odd = np.array(generator.choice([*extremes, *range(0, 200, 7)])).astype(array.dtype)
    array.flat[generator.randrange(array.size) :] = odd
    return arrays | {name: array}


@pytest.mark.long
def test_run_files():
    Path("task.csv").write_text(TRANSITIONS)
    runs = [
        *(
            {"task": poise.Maze("Ax o", slip=0.1), "algo": algo}
            for algo in ("dyna-q", "prioritized-sweeping")
        ),
        {"task": "maze", "algo": "monte-carlo"},
        {"task": "gym:FrozenLake-v1", "algo": "sarsa", "trace_decay": 0.5},
        {"task": "cartpole", "bins": (3, 3, 3, 3), "max_steps": 20},
        {"task": "task.csv", "algo": "tree-backup", "checkpoints": 3},
        {"task": "blocking-maze", "change_at": 400},
        {"task": "cartpole", "algo": "lspi", "encoder_counts": 2400, "max_steps": 20},
    ]
    originals = [
        dict(np.load(poise.prepare(seeds=2, steps=600, **run).learn(until=0.5).save()))
        for run in runs
    ]
    generator, opened = random.Random(0), 0
    for _ in range(MUTANTS):
        np.savez("run.npz", **mutate(generator.choice(originals), generator))
        with suppress(poise.PoiseError):
            run = poise.load("run.npz")
            run.curve(0)
            poise.evaluate(poise.resume(run, steps=600), trials=False).as_dict()
            opened += 1
    assert opened > MUTANTS / 10
