import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from test_maze import carve, fewest_traps_then_steps

import poise
from poise.domains.gym.table import TAXI


@pytest.mark.parametrize("name", ["table.csv", "table.npy"])
def test_the_optimal_table_has_full_marks(command, name):
    command(f"solve gym:FrozenLake-v1 --out {name}")
    facts = json.loads(command(f"evaluate {name} --task gym:FrozenLake-v1 --json").out)
    assert facts["wrong"] == facts["diagnosis"] == []
    assert facts["return"] == pytest.approx(facts["optimum"]["policy_return"])


def test_wrong_cells_are_marked(command):
    q = poise.solve("maze").q.copy()
    q[23, 0] = 1000
    np.save("table.npy", q.reshape(5, 9, 4))
    out = command("evaluate table.npy --task maze").out
    assert "wrong in 1 of 20 states" in out
    assert "(2,5) takes up, and right is better" in out
    assert out.count("!") == 1
    assert "can lead to those" in out
    assert "return 0," in out


def lines(q, separator=",", index=False):
    return [separator.join([str(s)] * index + [f"{v:.4f}" for v in row]) for s, row in enumerate(q)]


@pytest.mark.parametrize(
    "save",
    [
        lambda q: lines(q, " "),
        lambda q: lines(q, "\t"),
        lambda q: [line.replace(".", ",") for line in lines(q, ";")],
        lambda q: [",0,1,2,3", *lines(q, index=True)],
        lambda q: ["0,1,2,3", *lines(q)],
        lambda q: ["# right left down up", *lines(q[:, ::-1], " ")],
        lambda q: ["Q(s, right),Q(s, left),Q(s, down),Q(s, up)", *lines(q[:, ::-1])],
        lambda q: ["Mine,,,,", ",U,D,L,R", ",-,,,-", *(f",{line}" for line in lines(q))],
        lambda q: ["\ufeffMy table", "", "Right,Left,Down,Up", *lines(q[:, ::-1]), ",,,"],
        lambda q: ["state,up,down,left,right", *lines(q, index=True)[::-1]],
        lambda q: ["right,left,down,up", *lines(q[:, ::-1], index=True)],
        lambda q: ["best,up,down,left,right", *lines(np.c_[q.max(axis=1), q])],
    ],
)
def test_a_table_as_people_save_it(save):
    q = poise.solve("maze").q
    Path("table.csv").write_bytes("\r\n".join(save(q)).encode())
    assert poise.evaluate("table.csv", task="maze").q == pytest.approx(q, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2,3,4\n", "must be 45 x 4"),
        ("1,2,3,4\n1,2,3\n", "line 2 has 3 cells"),
        ("1,2,3,4\n1,x,3,4\n", "line 2 is not all numbers"),
        ("1,2,3,nan\n" * 45, "no number for state 10"),
        ("".join(f"{state},1,2,3\n" for state in range(45)), "not a column for each action"),
        ("1,x,3,4\n" + "1,2,3,4\n" * 44, "line 1 is not all numbers"),
        ("", "must be 45 x 4"),
        ("state,U,D,L,R\n" + "7,,,,\n" * 45, "numbers in 1 column"),
        ("w,a,s,d\n" + "1,2,3,4\n" * 45, "the headings w, a, s, d do not name each action"),
        ("up,down,left,left\n" + "1,2,3,4\n" * 45, "do not name each action"),
        ("state,U,D,L,R\n" + "7,1,2,3,4\n" * 45, "not the numbers 0 to 44"),
    ],
)
def test_a_bad_table_gets_one_line(command, text, cause):
    Path("table.csv").write_text(text)
    status, out, err = command("evaluate table.csv --task maze")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(("text", "score"), [("#S x G#", (95, 4, 1)), ("G.x.x.S", (90, 6, 1))])
def test_the_key_scores_as_the_optimum_and_a_blank_table_fails(command, text, score):
    Path("map.txt").write_text(text)
    command("solve map.txt --out key.csv")
    key = poise.evaluate("key.csv", task="map.txt")
    assert (key.score, key.wrong.tolist()) == (score, [])
    assert "can lead to those" not in command("evaluate key.csv --task map.txt").out
    assert len(poise.evaluate(np.zeros((7, 4)), task="map.txt").wrong) == score[1]


@given(st.integers(0, 10**6), st.sampled_from([0, 0.3]), st.integers(1, 4))
def test_the_key_has_full_marks_and_each_worse_action_is_marked(seed, loops, count):
    grid = carve(9, seed, loops, traps=0.2)
    maze = poise.Maze("\n".join(map("".join, grid)))
    key, (traps, steps) = poise.solve(maze).q, fewest_traps_then_steps(grid)
    marks = poise.evaluate(key, task=maze)
    assert (marks.score, marks.wrong.tolist()) == ((100 - 5 * traps, steps, 1), [])

    # Bellman and Ford's costs, where a trap outweighs any number of steps.
    cells, live = grid.ravel(), maze.model.live
    ahead = live[:, None] + [-9, 9, -1, 1]
    ahead = np.where(cells[ahead] == ".", live[:, None], ahead)
    price, cost = 1 + 1000 * (cells[ahead] == "x"), np.where(cells == "o", 0, np.inf)
    for _ in live:
        cost[live] = (price + cost[ahead]).min(axis=1)
    worse = price + cost[ahead] > cost[live, None]
    generator, table = np.random.default_rng(seed), key.copy()
    assume(len(live) >= count)
    changed = generator.choice(np.flatnonzero(worse.any(axis=1)), count, replace=False)
    for place in changed:
        table[live[place], generator.choice(np.flatnonzero(worse[place]))] = 1000
    marks = poise.evaluate(table, task=maze)
    assert marks.mistakes.tolist() == sorted(live[changed])

    actions, spent = table[live].argmax(axis=1), np.where(cells == "o", 0, np.inf)
    taken = np.arange(len(live)), actions
    for _ in live:
        spent[live] = price[taken] + spent[ahead[taken]]
    assert marks.wrong.tolist() == live[spent[live] > cost[live]].tolist()


def test_a_loop_of_tied_actions_is_wrong():
    """Undiscounted, states 0 and 1 may hand the agent to and fro, or leave for a reward."""
    mdp = poise.MDP([np.eye(3)[[1, 0, 2]], np.eye(3)[[2, 2, 2]]], [[0, 1], [0, 1], [0, 0]])
    marked = [
        poise.evaluate(np.eye(2)[[*actions, 0]], task=mdp, discount=1).wrong.tolist()
        for actions in ((0, 0), (0, 1), (1, 1))
    ]
    assert marked == [[0, 1], [], []]


@pytest.mark.parametrize(("task", "unused"), [(f"gym:{TAXI}", 100), ("gym:CliffWalking-v1", 11)])
def test_states_that_never_occur_are_not_marked(task, unused):
    solution = poise.solve(task)
    q = np.zeros_like(solution.q)
    q[solution.finite.live] = solution.q[solution.finite.live]
    assert np.sum(~q.any(axis=1)) == unused
    assert poise.evaluate(q, task=task).wrong.tolist() == []


@pytest.mark.parametrize("task", ["maze", "gym:FrozenLake-v1"])
@pytest.mark.parametrize(
    "heading",
    [
        "U,R,D,L",
        "Q_up,Q_right,Q_down,Q_left",
        "上,右,下,左",
        "向上,向右,向下,向左",
        "N,E,S,W",
        "↑,→,↓,←",
        '"Q(s, up)","Q(s, right)","Q(s, down)","Q(s, left)"',
        "moveUp,moveRight,moveDown,moveLeft",
    ],
)
def test_headings_in_their_usual_spellings(task, heading):
    q = poise.solve(task).q
    clockwise = [0, 3, 1, 2] if task == "maze" else [3, 2, 1, 0]
    rows = [f"s,{heading}", *lines(q[:, clockwise], index=True)]
    Path("table.csv").write_bytes("\n".join(rows).encode("gbk"))
    assert poise.evaluate("table.csv", task=task).q == pytest.approx(q, abs=1e-4)


@pytest.mark.parametrize("task", ["maze", "gym:FrozenLake-v1", f"gym:{TAXI}"])
def test_poises_own_export_is_read(task):
    run = poise.train(task, steps=5000)
    poise.export(run, out="table.csv")
    assert np.array_equal(poise.evaluate("table.csv", task=task).q, run.q[0])


@pytest.mark.parametrize("order", [[2, 1, 3, 0], [0, 3, 1, 2]])
def test_another_order_of_columns_is_said_and_its_headings_mend_it(command, order):
    rows = lines(poise.solve("maze").q[:, order])
    Path("table.csv").write_text("\n".join(rows))
    names = [["up", "down", "left", "right"][action] for action in order]
    out = " ".join(command("evaluate table.csv --task maze").out.split())
    assert f"Read as {', '.join(names)}, the table has return 100 and 0 wrong" in out
    Path("table.csv").write_text("\n".join([",".join(names), *rows]))
    assert poise.evaluate("table.csv", task="maze").score == (100, 6, 1)


def test_a_merely_poor_table_is_not_blamed_on_its_columns():
    for q in (np.zeros((45, 4)), *np.random.default_rng(0).random((20, 45, 4))):
        assert poise.evaluate(q, task="maze").diagnosis == []


@pytest.mark.parametrize(
    "content",
    [b"\x80\x04\x95\x10\0\0\0" * 30_000, b"\x89PNG\r\n\x1a\n\0\0\0\r"],
    ids=["pickle", "image"],
)
def test_a_file_that_is_no_text_gets_one_short_line(command, content):
    Path("table.dat").write_bytes(content)
    assert command("evaluate table.dat --task maze").err.endswith("or Windows-1252\n")


def test_a_table_for_another_discount_is_told_so():
    """Through the trap is worth -5 * 0.9 + 100 * 0.9**3 = 68.4, and round it 100 * 0.9**7."""
    maze = poise.Maze("S x G\n ### \n     ")
    hasty = poise.solve(maze, discount=0.9).q
    assert hasty[0].max() == pytest.approx(68.4)
    assert "discount=0.9." in poise.evaluate(hasty, task=maze).diagnosis[0]
    assert poise.evaluate(hasty, task=maze, discount=0.9).diagnosis == []
    assert poise.evaluate(np.zeros_like(hasty), task=maze).diagnosis == []
