import json
from pathlib import Path

import numpy as np
import pytest

import poise


@pytest.mark.parametrize("name", ["table.csv", "table.npy"])
def test_the_optimal_table_has_full_marks(command, name):
    command(f"solve gym:FrozenLake-v1 --out {name}")
    facts = json.loads(command(f"evaluate {name} --task gym:FrozenLake-v1 --json").out)
    assert facts["wrong"] == []
    assert facts["return"] == pytest.approx(facts["optimum"]["policy_return"])


def test_wrong_cells_are_marked(command):
    q = poise.solve("maze").q.copy()
    q[23, 0] = 1000
    np.save("table.npy", q.reshape(5, 9, 4))
    out = command("evaluate table.npy --task maze").out
    assert "wrong in 1 of 20 states" in out
    assert "(2,5) takes up, and right is better" in out
    assert out.count("!") == 1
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
        ("1,2,3,nan\n" * 45, "no number for state 0"),
        ("".join(f"{state},1,2,3\n" for state in range(45)), "not a column for each action"),
        ("1,x,3,4\n" + "1,2,3,4\n" * 44, "the first is not all numbers"),
        ("", "must be 45 x 4"),
    ],
)
def test_a_bad_table_gets_one_line(command, text, cause):
    Path("table.csv").write_text(text)
    status, out, err = command("evaluate table.csv --task maze")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
