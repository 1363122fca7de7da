"""A user's own states and actions: their numbers, their text, and their form in a run file."""

import dataclasses
import json
from collections.abc import Hashable, Iterable
from enum import Enum
from typing import NamedTuple

import numpy as np

from poise.compile import Array
from poise.errors import PoiseError
from poise.settings import Given, Json, plain


def as_data(value: object) -> Hashable:
    """An equal value made of Python's own types. An object of a user's class becomes its text."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Enum) and not isinstance(value, int):
        return f"{type(value).__name__}.{value.name}"
    for kind in (bool, int, float, str):
        if isinstance(value, kind):
            return kind(value)
    if isinstance(value, tuple | list):
        return tuple(map(as_data, value))
    if isinstance(value, frozenset | set):
        return frozenset(map(as_data, value))
    if dataclasses.is_dataclass(value):
        fields = (getattr(value, field.name) for field in dataclasses.fields(value))
        return f"{type(value).__name__}({', '.join(map(quoted, fields))})"
    return None if value is None else repr(value)


def quoted(value: object) -> str:
    """As Python would write it, and the same in every process."""
    data = as_data(value)
    if isinstance(data, tuple):
        return f"({', '.join(map(quoted, data))}{',' * (len(data) == 1)})"
    if isinstance(data, frozenset):
        return f"{{{', '.join(sorted(map(quoted, data)))}}}"
    return data if isinstance(data, str) and type(value) is not str else repr(data)


def brief(value: object) -> str:
    """For a message."""
    try:
        return quoted(value)[:120]
    except (RecursionError, ValueError):  # nested too deeply, or a number of too many digits
        return "(too long to show)"


def text(value: object) -> str:
    data = as_data(value)
    return data if isinstance(data, str) and data.isprintable() else quoted(data)


def as_cell(value: object) -> object:
    return data if type(data := as_data(value)) in (int, float) else text(data)


class Numbering:
    """Values, numbered from 0."""

    def __init__(self, values: Iterable[Hashable] = ()) -> None:
        self.values = list(values)
        self.numbers = {value: number for number, value in enumerate(self.values)}
        self._spellings: dict[str, int] = {}
        self._spelled = 0

    def __len__(self) -> int:
        return len(self.values)

    def find(self, value: object) -> int | None:
        """By itself; or by its spelling, since a file or a setting holds no class of a user's."""
        if is_hashable(value) and value in self.numbers:
            return self.numbers[value]
        for number in range(self._spelled, len(self)):
            self._spellings[_spelling(self.values[number])] = number
        self._spelled = len(self)
        return self._spellings.get(_spelling(value))

    def add(self, value: Hashable) -> int:
        number = self.numbers[value] = len(self.values)
        self.values.append(value)
        return number

    def encoded(self) -> Array:
        data = [as_data(value) for value in self.values]
        content = json.dumps(data, default=lambda items: {"set": sorted(items, key=quoted)})
        return np.frombuffer(content.encode(), np.uint8)

    @classmethod
    def decoded(cls, content: Array) -> "Numbering":
        try:
            values = json.loads(np.asarray(content, np.uint8).tobytes(), object_hook=_as_set)
            return cls(map(as_data, values))
        except RecursionError:
            raise PoiseError("its states are nested too deeply") from None


def _as_set(stored: Json) -> Hashable:
    return frozenset(map(as_data, stored["set"]))


def _spelling(value: object) -> str:
    return repr(plain(as_data(value)))


def is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


class Labels(NamedTuple):
    """What each row and column of a table stands for."""

    states: Numbering
    actions: Numbering

    def source(self) -> Json:
        return {"states": self.states.encoded(), "actions": self.actions.encoded()}

    @classmethod
    def restored(cls, source: Given) -> "Labels":
        return cls(*(Numbering.decoded(source[field]) for field in cls._fields))

    def table(self, q: Array, rows: Iterable[int]) -> dict[Hashable, dict[Hashable, float]]:
        """From each of these states to the values of its legal actions."""
        states, actions = self.states.values, self.actions.values
        return {
            states[row]: {
                a: v for a, v in zip(actions, q[row].tolist(), strict=True) if v != -np.inf
            }
            for row in rows
        }
