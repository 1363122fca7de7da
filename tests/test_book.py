"""The book's tasks, tasks that change, and the textbook study."""

from pathlib import Path

import numpy as np
import pytest
from spying import spied
from test_engine import memory

import poise
from poise.evaluation.examples import Example, Finding
from poise.experiments.textbook.others import others
from poise.experiments.textbook.study import FIGURES
from poise.reports.document import Code
from poise.reports.examples import examples_report


def test_blackjack_has_the_books_value():
    values = poise.policy_values("blackjack", lambda hand: "stick" if hand[0] >= 20 else "hit")
    assert (len(values), values[13, 2, True]) == (200, pytest.approx(-0.27726, abs=1e-4))


def test_the_short_corridor_is_best_at_two_less_the_root_of_two():
    def value(right):
        return poise.policy_values("short-corridor", lambda state: [1 - right, right])[1]

    assert value(2 - 2**0.5) == pytest.approx(-11.657, abs=5e-4)
    assert value(0.58) < value(2 - 2**0.5) > value(0.59)


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("name", ["bandit", "maximisation-bias", "cliff", "blocking-maze"])
def test_a_task_is_the_same_after_a_run_file(name):
    options = {"preset": "textbook", "steps": 200} | ({"change_at": 150} if "maze" in name else {})
    path = poise.prepare(name, **options).learn(until=0.5).save()
    assert memory(poise.resume(path)) == memory(poise.train(name, **options))


def corridor(length, reward):
    def step(cell, move, rng):
        return cell + move, reward * (cell + move == length), cell + move == length

    return poise.Problem(step, start=0, actions=lambda cell: [1, -1] if cell else [1], discount=0.5)


def test_a_task_changes_after_its_steps_and_is_measured_as_it_stood():
    task = poise.Changing(corridor(4, 1), corridor(2, 5), at=100)
    _, steps = spied(poise.train, task, steps=200, epsilon=0.5)
    assert [{step.r for step in part} for part in (steps[:100], steps[100:])] == [{0, 1}, {0, 5}]
    assert steps[99].done
    run = poise.train(task, preset="textbook", steps=200, checkpoints=4, alpha=1, compiled=False)
    assert run.to_frame()[["return", "regret"]].to_numpy().tolist() == [[1, 0]] * 2 + [[5, 0]] * 2
    early = poise.evaluate(poise.train(task, preset="textbook", steps=99, compiled=False))
    assert (early.optimum.value, poise.solve(task).value) == (1 / 8, 5 / 2)


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        (poise.Maze("S.G"), poise.Maze("S..G"), "size of its map"),
        (poise.Maze("S.G"), poise.Maze("SxG"), "traps"),
        ("gym:FrozenLake-v1", "gym:CliffWalking-v1", "number of states|size of its map"),
        ("cliff", "maze", "its actions"),
        ("cartpole", "cartpole", "no exact model"),
    ],
)
def test_a_change_that_no_table_can_follow_is_refused(first, second, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.prepare(poise.Changing(first, second, 10))


@pytest.mark.long
def test_the_study_bears_out_the_book_and_shows_the_programs():
    """The others take minutes, and are in the benchmarks."""
    only = ["3.2", "Figure 3.5", 4.1, "4.3", "example 6.5", "6.6", "8.2"]
    report = poise.study("textbook", only=only, out="book", seeds=128, seed=500, jobs=1)
    rows = [
        row for t in report.tables.values() if {"agrees", "holds"} & {*t.headings} for row in t.rows
    ]
    assert (len(rows), [row for row in rows if row[-1] != "yes"]) == (35, [])
    page = Path("book/report.html").read_text(encoding="utf-8")
    assert "3 of 3 findings hold. 32 of 32 values agree" in page
    assert "These do not" not in page
    computed = {row[0] for row in rows if row[1] == "computed"}
    assert {"the shortest path", "sarsa, mean return of episodes 401 to 500"} <= computed
    assert f"{32 - len(computed)} are published and {len(computed)} computed" in page
    assert len(list(Path("book/figures").glob("*.svg"))) == len(only)

    exec(report.items(Code)[-2].code, names := {})
    drawn = [row[3] for row in report.tables["example-6.6"].rows if row[1] == "sarsa"]
    assert drawn == pytest.approx(names["data"]["sarsa"].mean(axis=0))


@pytest.mark.long
def test_the_other_published_values_agree():
    runs = {"seeds": None, "seed": 500, "jobs": None}
    examples = [*others(runs), FIGURES["6.5"].example(runs | {"seeds": 4096})]
    checks = [check for example in examples for check in example.checks]
    assert (len(checks), [check for check in checks if not check.agrees]) == (18, [])


def test_a_finding_holds_only_if_the_data_bear_it_out():
    falling, show = np.linspace(-20, -60, 500)[None], FIGURES["example 6.6"].show
    for gap, holds in ((5, True), (-5, False), (0, False)):
        finding = show({"sarsa": falling + gap, "q-learning": falling})[1][0]
        assert finding.agrees is holds
    wrong = Finding("Up.", "height", {"a": 1, "b": 3, "c": 2})
    said = examples_report([Example("Hill", "", [wrong])]).said("Conclusion")
    assert said == ["0 of 1 findings hold. These do not: Hill: Up."]


def test_each_figure_has_a_program(command):
    assert len(FIGURES) >= 18
    for figure in FIGURES.values():
        compile(figure.code({"seeds": 1, "seed": 0}), figure.number, "exec")
    assert "there is no figure '7.9': choose from 2.2" in command("study textbook --only 7.9").err


def test_a_task_changes_once_and_keeps_its_maps_size_and_discount():
    wide, tall = poise.Maze("S..G"), poise.Maze("S\n.\n.\nG")
    once = poise.Changing(wide, wide, 5)
    assert poise.solve(once).value == poise.solve(wide).value
    for parts, cause in (((once, wide), "only once"), ((wide, tall), "size of its map")):
        with pytest.raises(poise.PoiseError, match=cause):
            poise.prepare(poise.Changing(*parts, 9))


def test_a_gradient_bandit_is_told_that_it_cannot_look_ahead(uncompiled):
    def advice(task):
        return " ".join(
            poise.evaluate(poise.train(task, algo="gradient-bandit", steps=3)).diagnosis
        )

    assert "what pays later" in advice("maze")
    assert "what pays later" not in advice(poise.Maze("SG"))
