import heapq
from pathlib import Path

import numpy as np
import pytest

import poise
from poise.compile import Memory
from poise.compile.random import context_of
from poise.domains.maze.task import CLASSIC


def carve(side, seed, loops, traps, treasures=1):
    """A depth-first maze, with some walls knocked out and some traps laid."""
    generator, grid, stack = np.random.default_rng(seed), np.full((side, side), "."), [(1, 1)]
    while stack:
        row, column = stack[-1]
        grid[row, column] = " "
        steps = ((row + 2, column), (row - 2, column), (row, column + 2), (row, column - 2))
        fresh = [(r, c) for r, c in steps if 0 < r < side and 0 < c < side and grid[r, c] == "."]
        if fresh:
            stack.append(fresh[generator.integers(len(fresh))])
            grid[(row + stack[-1][0]) // 2, (column + stack[-1][1]) // 2] = " "
        else:
            stack.pop()
    inner = grid[1:-1, 1:-1]
    inner[generator.random(inner.shape) < loops] = " "
    inner[(generator.random(inner.shape) < traps) & (inner == " ")] = "x"
    for row, column in 1 + 2 * generator.integers(side // 4, side // 2, (treasures, 2)):
        grid[row, column] = "o"
    grid[1, 1] = " "
    return grid


def fewest_traps_then_steps(grid):
    queue, seen = [(0, 0, 1, 1)], set()
    while True:
        traps, steps, row, column = heapq.heappop(queue)
        if grid[row, column] == "o":
            return traps, steps
        if (row, column) not in seen:
            seen.add((row, column))
            for r, c in (
                (row + 1, column),
                (row - 1, column),
                (row, column + 1),
                (row, column - 1),
            ):
                if grid[r, c] != ".":
                    heapq.heappush(queue, (traps + (grid[r, c] == "x"), steps + 1, r, c))


@pytest.mark.parametrize("algo", ["q-learning", "sarsa"])
def test_every_seed_finds_the_six_step_path(algo):
    run = poise.train("maze", algo=algo, seeds=100)
    assert set(poise.evaluate(run).scores) == {(100, 6, 1)}
    assert run.q.shape == (100, 45, 4)
    assert run.q[:, 10].max(axis=1) == pytest.approx(100 * 0.9**5)


def test_the_textbook_preset_finds_it_on_four_seeds_in_five():
    run = poise.train("maze", preset="textbook", seeds=500)
    assert run.setup.aids == {}
    assert set(run.episodes) == {200}
    assert np.mean([s.length == 6 for s in poise.evaluate(run).scores]) == pytest.approx(
        0.8, abs=0.07
    )


@pytest.mark.parametrize(
    ("side", "loops", "traps", "treasures"),
    [(9, 0.2, 0.3, 1), (21, 0, 0, 1), (21, 1, 0.4, 3), (41, 0.1, 0.1, 2), (101, 0.02, 0.05, 1)],
)
@pytest.mark.parametrize("algo", ["q-learning", "sarsa"])
def test_the_default_takes_the_fewest_traps_and_then_steps(algo, side, loops, traps, treasures):
    grid = carve(side, side, loops, traps, treasures)
    run = poise.train(poise.Maze("\n".join(map("".join, grid))), algo=algo, seeds=2)
    traps, steps = fewest_traps_then_steps(grid)
    assert set(poise.evaluate(run).scores) == {(100 - 5 * traps, steps, 1)}


def test_a_trap_pays_once_an_episode_and_does_not_end_it():
    moves = poise.Maze("Ax o").env(Memory(1))
    for episode in range(2):
        state, outcomes = moves.reset(context_of(0, 0, episode)), []
        for action in (0, 3, 1, 2, 3, 3, 3):
            state, reward, _, ended, _ = moves.step(state, action, context_of(0, 0, episode))
            outcomes.append((state[0], reward, ended))
        assert outcomes == [
            (0, 0, 0), (1, -5, 0), (1, 0, 0), (0, 0, 0), (1, 0, 0), (2, 0, 0), (3, 100, 1)
        ]  # fmt: skip


def test_a_policy_takes_a_number_or_a_place():
    policy = poise.train("maze").policy(0)
    assert policy(23) == policy((2, 5)) == policy(np.array([2, 5])) == 3
    for stranger in (45, -1, (5, 0), 2.5, "ab"):
        with pytest.raises(poise.PoiseError, match="a state is"):
            policy(stranger)


@pytest.mark.parametrize(
    "text",
    [
        CLASSIC.replace("\n", "\r\n"),
        "\ufeff" + CLASSIC,
        f"\n \n{CLASSIC}\n\n",
        CLASSIC.upper(),
        CLASSIC.replace("\n", "  \n"),
    ],
)
def test_a_map_as_people_save_it(text):
    Path("map.txt").write_bytes(text.encode())
    layout, clean = poise.Maze.read("map.txt").layout, poise.Maze().layout
    assert np.array_equal(layout.cells, clean.cells)
    assert layout.start == clean.start


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b".....\n. .o.\n.....", "unreachable"),
        (b"....\n.  .\n....", "no treasure"),
        (b"....\n..o.\n....", "is a wall"),
        (b"AoA", "2 starts"),
        (b"....\n. ?o\n....", "line 2 has '?'"),
        (b"\n\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        pytest.param(b"A" + b"." * 3000 + b"o\n" + b".\n" * 3000, "past the limit", id="huge"),
    ],
)
def test_a_bad_map_gets_one_line(command, content, cause):
    Path("map.txt").write_bytes(content)
    status, out, err = command("train map.txt")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_treasure_beyond_the_step_limit_is_said_first(command):
    assert (
        "no episode can get there within max_steps=5" in command("train maze --set max_steps=5").err
    )


def test_a_path_that_costs_more_than_it_pays_is_still_found(command):
    Path("map.txt").write_text("A" + "x" * 25 + "o")
    out = " ".join(command("train map.txt").out.split())
    assert "26 steps, through 25 traps; that costs more than it pays" in out
    assert "Advice" not in out
