"""Which column of a table is which action, by its heading."""

import re

from poise.planners.model import Finite

DIRECTIONS = (  # each is up, down, left and right
    ("up", "down", "left", "right"),
    ("u", "d", "l", "r"),
    ("north", "south", "west", "east"),
    ("n", "s", "w", "e"),
    ("↑", "↓", "←", "→"),
    ("^", "v", "<", ">"),
    ("上", "下", "左", "右"),
    ("北", "南", "西", "东"),
)
STATE = ("state", "s", "index", "id", "cell", "状态", "编号", "", "unnamed0")
PLACE = (("row", "column"), ("row", "col"), ("r", "c"), ("y", "x"), ("行", "列"))
FILLER = {"q", "value", "values", "val", "action", "act", "a", "move", "go", "of", "for"}


def word(heading: str) -> str:
    """What a heading such as `Q_up`, `Q(s, Up)`, `action 2` or `向上` comes down to."""
    heading = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower()
    heading = re.sub(r"\(s(tate)?\s*,|动作|移动|[向往值走]", " ", heading)
    words = re.findall(r"[a-z]+|\d+|[^\W\d_a-z]+|[↑↓←→^<>]", heading)
    return "".join([part for part in words if part not in FILLER] or words)


def action_columns(words: list[str], finite: Finite) -> tuple[list[int], bool] | None:
    """Each action's column, and whether that was told by name rather than by number."""
    actions = len(finite.action_names)
    spellings = [[word(name) for name in finite.action_names]]
    if finite.moves:
        spellings += [[way[finite.moves.index(a)] for a in range(actions)] for way in DIRECTIONS]
    spellings += [[str(first + action) for action in range(actions)] for first in (0, 1)]
    spellings += [[f"q{name}" for name in spelling] for spelling in spellings]
    for spelling in spellings:
        if all(name in words for name in spelling):  # the last, since `s` and `r` may come first
            columns = [len(words) - 1 - words[::-1].index(name) for name in spelling]
            return columns, not spelling[0].isdigit()
    return None
