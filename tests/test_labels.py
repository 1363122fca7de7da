"""A problem's own states and actions, in results, files and the command."""

import csv
import json
import pickle
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_export import compiled

import poise
from poise.domains.labels import Numbering

COURIER = """
import poise

def step(state, move, rng):
    town, parcel = state
    if move == "=drop":
        return "完成", 10 * (town == "乙"), True
    return ("乙" if town == "甲" else "甲", parcel), -1, False

task = poise.Problem(step, start=("甲", frozenset({"box"})), actions=["=drop", "go */"])
"""
HERE, THERE = (("甲", frozenset({"box"})), ("乙", frozenset({"box"})))


@pytest.fixture
def courier():
    Path("courier.py").write_text(COURIER, "utf-8")
    return "courier.py"


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda items: st.lists(items, max_size=3).map(tuple) | st.frozensets(items, max_size=3),
    max_leaves=6,
)


@given(st.lists(values, unique=True))
def test_plain_values_come_back_from_a_file_as_they_were(states):
    assert Numbering.decoded(Numbering(states).encoded()).values == states


def test_results_are_in_the_users_terms(courier):
    solution = poise.solve(courier, gamma=0.5, success=["完成"])
    assert solution.policy == {HERE: "go */", THERE: "=drop"}
    assert solution.values == {HERE: 4, THERE: 10}
    assert (solution.q[HERE], solution.score) == ({"=drop": 0, "go */": 4}, (9, 2, 1))
    coin = {"=drop": 0.5, "go */": 0.5}
    assert poise.policy_values(courier, lambda _: coin, discount=1) == pytest.approx(
        {HERE: 7 / 3, THERE: 17 / 3}
    )
    marks = poise.evaluate({HERE: coin, THERE: coin}, task=courier)
    assert [marks.optimum.task.observation((s,)) for s in marks.mistakes] == [HERE]


def test_a_saved_run_opens_without_the_code(courier, command):
    status, out, _ = command(f"train {courier} --steps 2000 --out run.npz --set success=完成")
    assert (status, "2 states and 2 actions" in out, "('乙', {'box'})" in out) == (0, True, True)
    Path(courier).write_text("raise SystemExit")
    run = pickle.loads(pickle.dumps(poise.resume("run.npz", steps=3000)))
    assert (run.policy(0)(HERE), run.values(0)[THERE]["=drop"]) == ("go */", 10)
    facts = json.loads(command("evaluate run.npz --json --show-q").out)
    assert (facts["runs"][0]["success"], facts["columns"]) == (1, ["=drop", "go */"])
    with pytest.raises(poise.PoiseError, match="'丙' is no state"):
        run.policy(0)("丙")


@pytest.mark.filterwarnings("ignore:Glyph")
def test_exports_and_reports_keep_the_users_text_as_text(courier, command):
    run = poise.train(courier, steps=2000)
    poise.export(run, out="table.csv")
    rows = list(csv.reader(Path("table.csv").read_text("utf-8").splitlines()))
    assert rows[0] == ["state", "q =drop", "q go */", "best action"]
    assert {row[0]: row[-1] for row in rows}["('乙', {'box'})"] == "'=drop"
    for _ in range(2):
        assert command(f"solve {courier} --out key.csv").status == 0
    for file in ("table.csv", "key.csv"):
        assert poise.evaluate(file, task=courier).score.returns == 9
    act, _ = compiled(run)
    assert act([run.task.state(HERE)[0]]) == 1
    table = poise.report(run).tables["policy"]
    assert {row[0]: row[1::2] for row in table.rows}["('甲', {'box'})"] == ("go */", "go */")


def test_a_c_header_takes_states_and_gives_actions_that_are_numbers():
    def step(state, take, rng):
        return (state[0] - take, 5), take**2, state[0] == take

    problem = poise.Problem(
        step, start=(6, 5), actions=lambda state: range(1, min(3, state[0]) + 1)
    )
    act, _ = compiled(poise.train(problem, steps=2000))
    assert [act([left, 5]) for left in (1, 2, 3, 6)] == [1, 2, 3, 3]


class Gear(Enum):
    LOW, HIGH = 1, 2


@dataclass(frozen=True)
class Car:
    speed: int


def test_states_and_actions_of_the_users_classes():
    def drive():
        def step(car, gear, rng):
            return Car(car.speed + 1), gear.value, car.speed == 2

        return poise.Problem(step, start=Car(0), actions=Gear)

    run = poise.train(drive, steps=2000, out="run.npz")
    assert run.policy(0)(Car(1)) is Gear.HIGH
    assert poise.load("run.npz").policy(0)(Car(1)) == "Gear.HIGH"
    assert poise.load("run.npz", task=drive()).policy(0)(Car(1)) is Gear.HIGH


def test_a_file_of_several_tasks_needs_a_name(command):
    Path("two.py").write_text("import poise\na = poise.Maze()\nb = poise.Maze('SG')")
    assert "name one: two.py:a, two.py:b" in command("solve two.py").err
    assert json.loads(command("solve two.py:b --json").out)["length"] == 1
    assert "unknown name" in command("solve two.py:c").err
    Path("bad.py").write_text("\nundefined")
    assert "NameError" in (err := command("solve bad.py").err)
    assert (err.count("\n"), "bad.py, line 2" in err) == (1, True)


def test_a_sweep_finds_a_python_file_beside_it_and_takes_the_fields_letters(command):
    Path("work").mkdir()
    Path("work/courier.py").write_text(COURIER, "utf-8")
    plan = 'task = "courier.py:task"\nseeds = 2\nsteps = 2000\n[grid]\ngamma = [0.05, 0.9]'
    Path("work/plan.toml").write_text(plan)
    assert [row[1:4:2] for row in poise.sweep("work/plan.toml").rows()[1::2]] == [
        [0.05, 0],
        [0.9, 9],
    ]


def test_the_fields_letters():
    settings = poise.prepare(
        "maze", alpha=0.3, gamma=0.4, lam=0.5, alpha_schedule="linear"
    ).settings
    names = "step_size", "discount", "trace_decay", "step_size_schedule"
    assert [settings[name] for name in names] == [0.3, 0.4, 0.5, "linear"]
    Path("c.toml").write_text("lambda = 0.2\ndiscount = 0.3")
    settings = poise.prepare("maze", config="c.toml", gamma=0.6).settings
    assert (settings["trace_decay"], settings["discount"]) == (0.2, 0.6)
    with pytest.raises(poise.PoiseError, match="discount is given twice"):
        poise.solve("maze", gamma=0.5, discount=0.5)
