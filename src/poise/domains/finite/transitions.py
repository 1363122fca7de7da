"""A CSV file of transitions, as people save it."""

import csv
import logging
import os
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path
from unicodedata import normalize

from poise.domains.finite.dictionary import from_dictionary
from poise.domains.finite.task import Tabulated
from poise.domains.finite.walk import Outcome
from poise.domains.labels import brief
from poise.domains.task import Domain
from poise.errors import PoiseError
from poise.files.reading import read_text
from poise.settings import Json

HEADINGS = {
    "state": ("state", "s", "from", "fromstate", "currentstate", "状态", "当前状态"),
    "action": ("action", "a", "动作", "行动"),
    "next state": ("nextstate", "next", "s'", "to", "tostate", "下一状态", "下一个状态"),
    "probability": ("probability", "prob", "p", "chance", "概率", "转移概率"),
    "reward": ("reward", "r", "奖励", "回报"),
    "terminated": ("terminated", "terminal", "done", "终止", "结束"),
}
COLUMNS = {spelling: name for name, spellings in HEADINGS.items() for spelling in spellings}
FLAGS = dict.fromkeys(("true", "yes", "1", "t", "y", "是", "wahr", "vrai"), True)
FLAGS |= dict.fromkeys(("false", "no", "0", "f", "n", "否", "falsch", "faux", ""), False)
MOST_TITLES = 20  # lines
Rows = dict[int, list[str]]  # by line, with a cell for each of the headings


def _opened(path: object, settings: Json) -> Tabulated | None:
    if not isinstance(path, str | os.PathLike) or not os.path.isfile(path):
        return None
    if Path(path).suffix.lower() not in (".csv", ".tsv", ".txt"):
        return None
    lines = read_text(path).split("\n")
    try:
        if (rows := _rows(lines)) is None:
            return None
        outcomes, labels = from_dictionary(table := _table(rows), None)
    except (PoiseError, csv.Error) as error:
        raise PoiseError(f"{path}: {error}") from None
    task = Tabulated(outcomes, Path(path).name, labels=labels)
    unused = set(task.unused.tolist())
    if lost := [state for state in table if int(task.state(state)[0]) in unused]:
        logging.getLogger("poise").warning(
            f"{path}: the start never leads to {len(lost):,} state(s) that have rows, such as "
            f"{brief(lost[0])}. Is a next state misspelt?"
        )
    task.path = Path(path).absolute()
    return task


def _rows(lines: list[str]) -> Rows | None:
    """None if no line near the top is a heading of transitions."""
    for number, line in enumerate(lines[:MOST_TITLES], 1):
        for separator in ",;\t|":
            cells = next(csv.reader([line[:2000]], delimiter=separator, skipinitialspace=True), [])
            names = [COLUMNS.get(re.sub(r"[\s_.#-]", "", cell.lower())) for cell in cells]
            if len(set(names) - {None}) >= 3 and max(map(len, cells)) > 1:
                return dict(_below(lines, number, separator, names, cells))
    return None


def _below(
    lines: list[str], heading: int, separator: str, names: list[str | None], titles: list[str]
) -> Iterator[tuple[int, list[str]]]:
    for name in HEADINGS:
        if names.count(name) > 1 or (name not in names and name != "terminated"):
            raise PoiseError(f"line {heading} needs one column headed '{name}'")
    places = [names.index(name) if name in names else len(names) for name in HEADINGS]
    flags = [n for n, known in enumerate(names) if known is None and "terminated" not in names]
    used: set[int] = set()
    reader = csv.reader(lines[heading:], delimiter=separator, skipinitialspace=True)
    for row in reader:
        cells, number = [cell.strip() for cell in row], heading + reader.line_num
        if any(cells[len(names) :]):
            raise PoiseError(f"line {number} has more cells than the heading")
        if any(cells):
            cells += [""] * (len(names) + 1 - len(cells))
            own = [cells[place] for place in places]
            if not all(own[:5]):
                raise PoiseError(f"line {number} has no {list(HEADINGS)[own.index('')]}")
            flags = [n for n in flags if cells[n].lower() in FLAGS]
            used |= {n for n in flags if cells[n]}
            yield number, own
    for column in used.intersection(flags):  # it may well say which rows end an episode
        raise PoiseError(f"the heading '{titles[column]}' is not one of {', '.join(HEADINGS)}")


def _table(rows: Rows) -> dict[Hashable, dict[Hashable, list[Outcome]]]:
    if not rows:
        raise PoiseError("it has a heading, and no transitions")
    number = _number_reader({cell for row in rows.values() for cell in row[3:5]})
    state = _label_reader("states", (row[column] for column in (0, 2) for row in rows.values()))
    action = _label_reader("actions", (row[1] for row in rows.values()))
    table: dict[Hashable, dict[Hashable, list[Outcome]]] = {}
    for line, (here, move, there, chance, reward, ended) in rows.items():
        try:
            if (flag := FLAGS.get(re.sub(r"[.,]0+$", "", ended.lower()))) is None:
                raise ValueError(f"'{ended}' for terminated, which is true or false")
            outcome = number(chance), state(there), number(reward), flag
        except ValueError as error:
            raise PoiseError(f"line {line} has {error}") from None
        table.setdefault(state(here), {}).setdefault(action(move), []).append(outcome)
    return table


def _label_reader(kind: str, cells: Iterable[str]) -> Callable[[str], Hashable]:
    """Numbers are numbers. Words that differ only in case or width are one, as first spelled."""
    labels: dict[str, Hashable] = {}
    words: dict[str, str] = {}
    for cell in dict.fromkeys(cells):
        if re.fullmatch(r"[-+]?(0|[1-9]\d{0,17})([.,]\d+)?", cell):
            value = Fraction(cell.replace(",", "."))
            labels[cell] = int(value) if value.denominator == 1 else float(value)
            if value.denominator > 1 and words.setdefault(str(value), cell) != cell:
                raise PoiseError(f"the {kind} {words[str(value)]} and {cell} are the same number")
        else:
            labels[cell] = words.setdefault(normalize("NFKC", cell).casefold(), cell)
            if labels[cell] != cell and len(cell) == 1:  # a spreadsheet changes words, not symbols
                raise PoiseError(f"the {kind} {labels[cell]} and {cell} differ only in case")
    return labels.__getitem__


def _number_reader(cells: set[str]) -> Callable[[str], float]:
    """The decimal mark is that of the cells in which it can be nothing else."""
    grouped = r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*"
    sure = [cell for cell in cells if not re.fullmatch(grouped, cell)]
    marks = {found[-1] for cell in sure if (found := re.findall("[.,]", cell))}
    decimal = "," if marks == {","} else "."

    @cache
    def number(cell: str) -> float:
        plain = re.sub(r"\s", "", normalize("NFKC", cell)).replace("\N{MINUS SIGN}", "-")
        plain = re.sub(r"^\((.*)\)$", r"-\1", plain)  # as accounts write a loss
        if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain) and len(marks) != 1:
            raise ValueError(f"'{cell}', whose comma may part decimals or thousands")
        if re.match(rf"[-+]?[1-9]\d{{0,2}}([^{decimal}\d/]\d{{3}})+(\D|$)", plain):
            plain = plain.replace("." if decimal == "," else ",", "")
        try:
            top, slash, bottom = plain.replace(",", ".").removesuffix("%").partition("/")
            value = float(f"{top}e-2" if plain.endswith("%") else top)
            return value / float(bottom) if slash else value
        except (ValueError, ZeroDivisionError):
            raise ValueError(f"'{cell[:40]}', which is not a number") from None

    return number


DOMAIN = Domain(stored={"table": Tabulated.restored}, opened=_opened)
