"""The other forms that problems come in: arrays, dictionaries, spreadsheets and pictures."""

from pathlib import Path

import gymnasium
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from scipy import sparse

import poise

MOVES = np.array([[[0.5, 0.5], [0.8, 0.2]], [[0, 1], [0.1, 0.9]]])


def best(moves, rewards, discount):
    """Of all four policies, each by a linear solve."""
    pairs = [([a, b], [0, 1]) for a in (0, 1) for b in (0, 1)]
    solved = [np.linalg.solve(np.eye(2) - discount * moves[p], rewards.T[p]) for p in pairs]
    return np.max(solved, axis=0)


def test_rewards_by_state_and_by_transition():
    by_state = poise.solve(poise.MDP(MOVES, [3, -1]), discount=0.9).values
    assert by_state == pytest.approx(best(MOVES, np.array([[3, 3], [-1, -1]]), 0.9))
    paid = np.arange(8.0).reshape(2, 2, 2) ** 2
    for form in (paid, list(map(sparse.csr_array, paid))):
        values = poise.solve(poise.MDP(MOVES, form), discount=0.9).values
        assert values == pytest.approx(best(MOVES, (MOVES * paid).sum(axis=2).T, 0.9))


@pytest.mark.usefixtures("uncompiled")
def test_a_transitions_reward_is_drawn_and_not_averaged():
    table = {0: {0: [(0.5, 0, -4, False), (0.5, 1, 6, False)]}, 1: {}}
    for task in (poise.MDP([[[0.5, 0.5], [0, 1]]], [[[-4, 6], [0, 0]]]), poise.MDP(table)):
        assert poise.solve(task, discount=1).value == pytest.approx(2)
        assert {update.reward for update in poise.updates(poise.prepare(task, steps=40))} == {-4, 6}


def test_a_bare_p_table():
    lake = poise.MDP(gymnasium.make("FrozenLake-v1").unwrapped.P, max_steps=100, success={15})
    solution = poise.solve(lake)
    assert (solution.best_return, solution.q.shape) == (pytest.approx(0.744190, abs=1e-6), (16, 4))
    cliff = poise.MDP(gymnasium.make("CliffWalking-v1").unwrapped.P, start=36)
    assert poise.solve(cliff, discount=1).value == -13


def test_rooms_with_minus_one_for_no_door():
    doors = {
        0: {4: 0},
        1: {3: 0, 5: 100},
        2: {3: 0},
        3: {1: 0, 2: 0, 4: 0},
        4: {0: 0, 3: 0, 5: 100},
    }
    matrix = [[doors.get(room, {}).get(to, -1) for to in range(6)] for room in range(6)]
    rooms = poise.Problem(
        lambda room, to, rng: (to, matrix[room][to], to == 5),
        start=2,
        actions=lambda room: np.flatnonzero(np.array(matrix[room]) >= 0),
    )
    assert poise.solve(rooms, discount=0.8).values == pytest.approx(
        {0: 80, 1: 100, 2: 64, 3: 80, 4: 100}
    )


SHEET = """state,action,next state,probability,reward,terminated
good,run,good,0.875,1250.5,false
good,run,旧,0.125,0,false
旧,fix,good,1,-2000,false
旧,sell,旧,0.5,100,true
旧,sell,scrap,0.5,40,false
"""
GOOD = (0.875 * 1250.5 - 0.9 * 0.125 * 2000) / (1 - 0.9 * 0.875 - 0.9 * 0.125 * 0.9)
EUROPEAN = SHEET.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    "content",
    [
        SHEET.encode(),
        SHEET.replace("\n", "\r\n").encode("utf-8-sig"),
        SHEET.replace(",", "\t").encode("utf-16"),
        ("机器的状态转移表\n\n" + SHEET).encode("gbk"),
        EUROPEAN.encode(),
        SHEET.replace("-2000", "(2000)")
        .replace("terminated", "done,remarks")
        .replace("true", "true,a sale")
        .encode(),
        EUROPEAN.replace("1250,5", "1.250,5").replace("-2000", "-2.000").encode(),
        "\n".join('"' + line.replace(";", '","') + '"' for line in EUROPEAN.splitlines()).encode(),
        SHEET.replace("1250.5", '"1,250.50"')
        .replace("0.875", "87.5%")
        .replace("0.125", "1/8")
        .encode(),
        SHEET.replace("next state", "Next_State")
        .replace("false", "FALSE")
        .replace("fix,good", "fix,Good")
        .encode(),
        ("A machine,,,\n" + SHEET.replace("\n", ",\n,,,,,,\n").replace(",", ", ")).encode(),
    ],
)
def test_a_transitions_file_as_people_save_it(content):
    Path("machine.csv").write_bytes(content)
    solution = poise.solve("machine.csv", discount=0.9)
    assert (solution.value, solution.policy) == (pytest.approx(GOOD), {"good": "run", "旧": "fix"})
    assert solution.q["旧"]["sell"] == 70


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.125", "0.1", "action 'run' in state 'good' sum to 0.975"),
        ("-2000", "lots", "line 4 has 'lots'"),
        ("fix,good", "fix,", "line 4 has no next state"),
        (",reward", "", "one column headed 'reward'"),
        ("true", "maybe", "line 5 has 'maybe'"),
        ("terminated", "finished", "the heading 'finished'"),
        ("0.5,100", "0,5,100", "line 5 has more cells"),
    ],
)
def test_a_bad_transitions_file(old, new, cause):
    Path("machine.csv").write_text(SHEET.replace(old, new), "utf-8")
    with pytest.raises(poise.PoiseError, match=f"machine.csv: .*{cause}"):
        poise.solve("machine.csv")


def test_a_comma_that_may_be_either_is_refused():
    Path("a.csv").write_text("state;action;next state;probability;reward\n1;1;2;1;1,500")
    with pytest.raises(poise.PoiseError, match="decimals or thousands"):
        poise.solve("a.csv")


def walls():
    cells = np.array([list(row) for row in poise.generate(11, 15, 3).splitlines()]) == "."
    cells[0, 1] = cells[-1, -2] = False
    return cells


def thin(cells):
    sizes = [np.resize([2, 14], count) for count in cells.shape]
    return cells.repeat(sizes[0], 0).repeat(sizes[1], 1)


def picture(dark):
    return Image.fromarray(np.where(dark, 0, 255).astype(np.uint8))


def transparent(dark):
    return Image.fromarray((dark[..., None] * [0, 0, 0, 255]).astype(np.uint8))


@pytest.mark.parametrize(
    "draw",
    [
        picture,
        lambda cells: picture(cells).convert("1"),
        lambda cells: picture(np.pad(cells.repeat(9, 0).repeat(9, 1), 13)).convert("RGB"),
        lambda cells: picture(thin(cells)),
        lambda cells: transparent(thin(cells)),
        lambda cells: picture(cells.repeat(20, 0).repeat(20, 1)).resize((203, 149), Image.BILINEAR),
    ],
)
def test_a_maze_as_a_picture(draw):
    draw(walls()).save("maze.png")
    inside = poise.solve(poise.Maze(poise.generate(11, 15, 3))).score[1]
    assert poise.solve("maze.png").score[1] == inside + 2


def test_a_picture_of_blocks_keeps_its_wide_rooms():
    rows = ["#S####", "#....#", "#....#", "#....#", "####G#"]
    picture(np.kron([[c == "#" for c in row] for row in rows], np.ones((7, 7)))).save("room.png")
    assert poise.Maze(Path("room.png")).text.splitlines() == rows


def test_a_picture_that_is_no_such_maze():
    picture(np.pad(walls(), 1, constant_values=True)).save("closed.png")
    with pytest.raises(poise.PoiseError, match="--start"):
        poise.solve("closed.png")
    picture(np.zeros((9, 9))).save("blank.png")
    with pytest.raises(poise.PoiseError, match="shows no maze"):
        poise.solve("blank.png")
    Path("text.png").write_text("S.G")
    with pytest.raises(poise.PoiseError, match="not a picture"):
        poise.solve("text.png")


def test_a_picture_with_axes_is_refused():
    figure = Figure()
    figure.subplots().imshow(walls(), cmap="binary")
    figure.savefig("plot.png")
    with pytest.raises(poise.PoiseError, match="without axes"):
        poise.solve("plot.png")


def test_rows_that_are_never_reached_are_pointed_out(caplog):
    Path("machine.csv").write_text(SHEET, "utf-8")
    poise.solve("machine.csv")
    assert not caplog.text
    Path("machine.csv").write_text(SHEET.replace("run,旧", "run,old"), "utf-8")
    poise.solve("machine.csv")
    assert "such as '旧'" in caplog.text
