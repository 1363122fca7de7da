"""Options that several commands share."""

import re
import tomllib
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from poise.errors import PoiseError
from poise.keywords import OPTIONS


def _whole(text: str) -> int:
    """Such as 1000, 1e3, 1_000 or 1,000."""
    plain = str(text).replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", str(text)) else text
    with suppress(ArithmeticError, ValueError):
        if abs(number := Decimal(plain)) < 10**20 and number == int(number):
            return int(number)
    raise BadParameter(f"{text!r} is not a whole number")


def count(about: str) -> object:
    return Option(help=about, parser=_whole, metavar="N")


TaskName = Annotated[
    str, Argument(metavar="TASK", help="A built-in name, a map, FILE.py, FILE.csv or gym:ID.")
]
OwnTask = Annotated[
    str | None, Option(metavar="FILE.py", help="Your own code, if the run needs it.")
]
RunFile = Annotated[Path, Argument(metavar="RUN.npz", help="A run file.")]
Algo = Annotated[
    str | None,
    Option(
        help="The learner, or your own FILE.py.  [default: the first in `poise list` that suits]"
    ),
]
OwnAlgo = Annotated[str | None, Option(metavar="FILE.py", help="Your own learner, if it had one.")]
Uncompiled = Annotated[
    bool, Option("--uncompiled", help="Learn in plain Python, for print and a debugger.")
]
Preset = Annotated[str, Option(help="default just works; textbook is the classic set-up.")]
Steps = Annotated[int | None, count("Each seed's budget in steps.")]
Episodes = Annotated[int | None, count("Each seed's budget in episodes.")]
Jobs = Annotated[int | None, count("Cores to use.  [default: all]")]
Force = Annotated[bool, Option("--force", help="Replace a file that Poise did not write.")]
To = Annotated[
    str | None, Option(metavar="docx,tex", help="Also write the report for Word, or as LaTeX.")
]
Language = Annotated[str, Option(metavar="en|zh", help="The report's: English or Chinese.")]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a setting; see `poise list TASK`."),
]
Config = Annotated[Path | None, Option(metavar="FILE.toml", help="Read settings from a file.")]
Start = Annotated[str | None, Option(metavar="ROW,COLUMN", help="Maps: the start, from 0.")]
Goal = Annotated[str | None, Option(metavar="ROW,COLUMN", help="Maps: the only goal.")]
Format = Annotated[
    str | None,
    Option(
        "--format",
        help="Maps: treasure, hash, frozenlake, numbers, numbers-swapped, movingai or lay.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]
ShowQ = Annotated[bool, Option("--show-q", help="Print the table.")]


def settings(assignments: list[str] | None, **options: object) -> dict[str, Any]:
    """The `--set` pairs, together with those options that are settings too."""
    values = {name: value for name, value in options.items() if value is not None}
    for assignment in assignments or ():
        name, equals, text = (piece.strip() for piece in assignment.partition("="))
        if not (name and equals):
            raise PoiseError(f"--set takes KEY=VALUE, not {assignment!r}")
        if name in OPTIONS:
            raise PoiseError(f"{name} is not a setting: see the command's --help")
        if name in values:
            raise PoiseError(f"{name} is given twice")
        values[name] = value(text)
    return values


def value(text: str) -> object:
    """A TOML value, where a list needs no brackets and a word no quotes."""
    for toml in (text, f"[{text}]") if text else ():
        with suppress(tomllib.TOMLDecodeError, RecursionError):
            return tomllib.loads(f"value = {toml}")["value"]
    return text.split(",") if "," in text else text


def values(text: str | None) -> list[object] | None:
    """A list, even of one."""
    parsed = None if text is None else value(text)
    return parsed if parsed is None or isinstance(parsed, list) else [parsed]


def placed(start: str | None, goal: str | None, format: str | None) -> dict[str, object]:
    return {"start": values(start), "goal": values(goal), "format": format}
