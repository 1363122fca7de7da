"""The Dyna mazes."""

from poise.domains.finite.changing import Changing
from poise.domains.maze.task import Maze


def _maze(*rows: str, name: str = "maze") -> Maze:
    return Maze(list(rows), name=name, goal_reward=1, max_steps=100_000)


def _walled(wall: str) -> Maze:
    return _maze("........G", ".........", ".........", wall, ".........", "...S.....")


dyna_maze = _maze(
    ".......#G", "..#....#.", "S.#....#.", "..#......", ".....#...", ".........", name="dyna-maze"
)
blocking_maze = Changing(_walled("########."), _walled(".########"), 1000, "blocking-maze")
shortcut_maze = Changing(_walled(".########"), _walled(".#######."), 3000, "shortcut-maze")
