import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import poise
from poise.domains.maps.layout import FLOOR, GOAL, WALL
from poise.files.reading import decoded

CELLS = np.array([[FLOOR, WALL, GOAL], [FLOOR, FLOOR, FLOOR]])
MAPS = {
    "treasure": ("A.o\n   ", {}),
    "hash": ("S#G\n...", {}),
    "numbers": ("S,1,F\n0,0,0", {}),
    "numbers-swapped": ("S 0 G\n1 1 1", {"format": "numbers-swapped"}),
    "movingai": (
        "type octile\nheight 2\nwidth 3\nmap\n.T.\nG.S",
        {"start": (0, 0), "goal": (0, 2)},
    ),
    "lay": ("%%%%%\n%P%.%\n%   %\n%%%%%", {}),
    "frozenlake": ("SHG\nFFF", {}),
}
SAVED = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n") + "\r\n",
    "mark": lambda text: "\ufeff" + text,
    "blank ends": lambda text: f"\n\n{text}\n\n",
    "title": lambda text: f"My first maze\n\n{text}",
    "short title": lambda text: f"map\n{text}",
    "title of near symbols": lambda text: f"Stage\n{text}",
    "two titles": lambda text: f"# Level 1\n第一关\n{text}",
    "underlined": lambda text: f"Maze A\n======\n{text}",
    "lower": str.lower,
    "upper": str.upper,
    "semicolons": lambda text: text.replace(",", "; "),
    "empty column": lambda text: re.sub(r"(?m)^(?=.*,)", ",", text),
    "tabs": lambda text: text.replace(",", "\t"),
    "quotes": lambda text: text.replace("0,0,0", '"0","0.0","0",'),
}


@pytest.mark.parametrize("family", MAPS)
@pytest.mark.parametrize("saved", SAVED)
def test_every_family_as_people_save_it(family, saved):
    text, settings = MAPS[family]
    text = text.replace("A.o\n   ", "A.o\n   \n...")  # a last row of spaces would be a blank line
    Path("map.txt").write_bytes(SAVED[saved](text).encode())
    solution = poise.solve("map.txt", **settings)
    assert (solution.task.layout.family, solution.score) == (family, (100, 4, 1))


@pytest.mark.parametrize(
    "text", ["#####\n#A#B#\n#\n#####", "  #####\n  #S#E# \n  #    \n  #####  "]
)
def test_short_rows_are_floor_and_margins_are_not(text):
    assert np.array_equal(poise.Maze(text).layout.cells[1:3, 1:4], CELLS)


def test_two_readings_are_refused_and_the_format_settles_it(command):
    Path("map.txt").write_text(".....\n. . .\n.   .\n.....")
    line = "solve map.txt --start 1,1 --goal 1,3 --json"
    assert "choose with --format" in command(line).err
    assert json.loads(command(f"{line} --format treasure").out)["length"] == 4
    assert json.loads(command(f"{line} --format hash").out)["length"] == 2


def test_start_and_goal_override_the_file(command):
    facts = json.loads(command("train maze --start 3,7 --goal 1,1 --json").out)
    assert facts["runs"][0]["length"] == facts["optimum"]["length"] == 8
    assert poise.evaluate(facts["file"], start=(1, 2)).scores[0].length == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("S#G\n..", "line 2 has 2 cells"),
        ("S,1,F\n0,0", "line 2 has 2 cells"),
        ("S,1,F\n0,2,0", "line 2 has '2'"),
        (".....\n\n.A o.\n.....", "line 2 is empty"),
        ("0,0\n0,F", "give --start"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..", "not 3 x 2"),
        ("name,age\nada,36\n", "has"),
        ('{"rows": [[0, 1], [1, 0]]}', "has"),
        ("import os\nprint(os.name)\n", "has"),
        ("Once upon a time\nthere was a maze.", "has"),
        ("0101\n1010", "has"),
    ],
)
def test_anything_else_is_refused_with_its_cause(text, cause):
    with pytest.raises(poise.PoiseError, match=cause):
        poise.solve(poise.Maze(text))


def test_a_hole_ends_an_episode_without_success():
    run = poise.train(poise.Maze("HSFFG"), hole_reward=200)
    assert poise.evaluate(run).scores == [(200, 1, 0)]


def test_rewards_trade_traps_against_steps():
    maze = poise.Maze("Axo\n   \n...")
    for step_reward, best in ((0, (100, 4, 1)), (-1, (96, 4, 1)), (-3, (89, 2, 1))):
        assert poise.solve(maze, step_reward=step_reward).score == best
        assert poise.evaluate(poise.train(maze, step_reward=step_reward)).scores == [best]


def test_slips_in_the_engine_match_the_exact_model():
    run = poise.prepare(
        poise.Maze("SFH\nFFG"),
        preset="textbook",
        slip=0.4,
        episodes=50_000,
        epsilon=0,
        step_size=1e-9,
    )
    run.q[0] = 1000 * np.eye(4)[[1, 1, 0, 3, 3, 0]]
    curve, exact = run.learn().curve(), poise.evaluate(run).scores[0]
    sizes = np.diff(curve.episodes, prepend=0)
    assert 0.5 < exact.success < 0.99
    assert np.average(curve.returns, weights=sizes) == pytest.approx(exact.returns, abs=0.5)
    assert np.average(curve.lengths, weights=sizes) == pytest.approx(exact.length, rel=0.01)


def test_a_slippery_map_is_learned():
    maze = poise.Maze("SFFF\nFHFH\nFFFH\nHFFG", slip=0.3)
    worths = [poise.policy_values(maze, q.argmax(axis=1))[0] for q in poise.train(maze, seeds=8).q]
    assert min(worths) > 0.97 * poise.solve(maze).value


def test_the_generator_is_seeded(command):
    text = poise.generate(11, 15, seed=3, traps=0.1)
    assert (
        text
        == poise.generate(11, 15, seed=3, traps=0.1)
        != poise.generate(11, 15, seed=4, traps=0.1)
    )
    assert command("generate 11 15 --seed 3 --traps 0.1").out == text
    layout = poise.Maze(text).layout
    assert layout.reachable.sum() <= np.sum(layout.cells != WALL) == 2 * 5 * 7 - 1  # a tree
    assert "odd" in command("generate 10 15").err


def test_a_first_row_with_a_bad_cell_is_no_title():
    with pytest.raises(poise.PoiseError, match="line 1 has the cell 'nan'"):
        poise.solve(poise.Maze("0,nan,0\nS,0,F\n"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk", "cp1252"])
def test_a_map_and_a_config_in_any_encoding(encoding):
    title = "Carte numéro 1" if encoding == "cp1252" else "迷宫"
    Path("map.txt").write_bytes(f"{title}\r\nS#G\r\n...\r\n".encode(encoding))
    Path("rules.toml").write_bytes(f"# {title}\rgoal_reward = 7\r".encode(encoding))
    assert poise.solve("map.txt", config="rules.toml").score == (7, 4, 1)


@given(st.text("#. \nSG", max_size=60), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]))
def test_punctuation_under_a_chinese_title_is_text(rows, encoding):
    assert decoded(f"# 小车质量\n{rows}".encode(encoding), "it").endswith(f"\n{rows}")


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("     \nS###G\n", 6),
        ("Title\nA.o\n   \n\n", 4),
        ("     \n.....\n.  o.\n.....\n     ", 2),  # outside a wall, so the start stays (1, 1)
        ("   \nS#G\n.#.\n...", 6),  # here the dot is the floor
    ],
)
def test_a_row_of_spaces_is_floor_only_where_it_can_be(text, steps):
    assert poise.solve(poise.Maze(text)).score[1] == steps


@pytest.mark.parametrize("row", ["#W#", "#?#", "HXH"])
def test_a_first_row_with_a_slip_is_no_title(row):
    with pytest.raises(poise.PoiseError, match="line 1 has"):
        poise.solve(poise.Maze(f"{row}\nS{'F' if 'H' in row else '.'}G"))


@pytest.mark.parametrize(
    "rows",
    [
        ["S#G", "..."],
        ("S#G\n", "...\n"),
        [["S", 1, "G"], [0, 0, 0]],
        np.array([list("S#G"), list("...")]),
        np.array(["SHG", "FFF"], "c"),
        np.array([[0, 1, 0], [0, 0, 0.0]]),
        np.array([[0, 1, 0], [0, 0, 0]], bool),
        Path("map.txt"),
    ],
)
def test_a_maze_from_rows_an_array_or_a_path(rows):
    Path("map.txt").write_text("S#G\n...")
    assert poise.solve(poise.Maze(rows, start=np.array([0, 0]), goal=(0, 2))).score == (100, 4, 1)
