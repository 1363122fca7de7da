"""Named settings, each with its unit, its limits and the condition under which it applies."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_serializer

from poise.errors import PoiseError, unknown

Json = dict[str, Any]  # settings and results, as JSON and TOML hold them
Given = Mapping[str, Any]  # the same, only to be read
Value = TypeVar("Value")

MAX_EPISODE = 10**9
FUNCTION = "a function"  # all that a file keeps of one
LONGEST_LIST = 200  # characters that are shown of a setting
ALIASES = {"alpha": "step_size", "gamma": "discount", "lambda": "trace_decay", "lam": "trace_decay"}


@dataclass(frozen=True)
class Note:
    about: str
    unit: str
    aid: bool  # at any value but its neutral default, it is a help that the textbook method lacks
    needs: str  # applies only when "name" is on, "not name" is off, or "name=one|other" holds

    @property
    def condition(self) -> str:
        return self.needs.replace("|", " or ").replace("not ", "no ")


def setting(
    default: Value, about: str, unit: str = "", *, aid: bool = False, needs: str = "", **limits: Any
) -> Value:
    """Declare a setting in an agent's `Settings`, with its default and a line about it.

    `limits` are bounds such as `gt=0` and `le=1`. An `aid` is named in every result that uses it.
    """
    field: Any = Field(default, **limits)
    field.metadata.append(Note(about, unit, aid, needs))
    return cast(Value, field)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def pick(cls, values: Given) -> Self:
        """Check those of the values that belong here, and pass over the others."""
        fields = cls.model_fields
        own = {name: plain(value) for name, value in values.items() if name in fields}
        for name, value in own.items():
            if isinstance(value, bool) and fields[name].annotation not in (
                bool,
                bool | None,
                object,
            ):
                raise PoiseError(f"{name} cannot be {shown(value)}: it is not a switch")
            if isinstance(value, str) and fields[name].annotation not in (Any, object):
                own[name] = value.lower()  # a choice among words, and no path
        try:
            return cls(**own)
        except ValidationError as invalid:
            raise PoiseError(_explain(invalid, own)) from None

    @classmethod
    @cache
    def notes(cls) -> list[tuple[str, Note]]:
        return [
            (
                name,
                next((n for n in field.metadata if isinstance(n, Note)), Note("", "", False, "")),
            )
            for name, field in cls.model_fields.items()
        ]

    def applies(self, note: Note) -> bool:
        return not note.needs or all(map(self._holds, note.needs.split(" and ")))

    def _holds(self, condition: str) -> bool:
        name, _, allowed = condition.removeprefix("not ").partition("=")
        holds = getattr(self, name) in allowed.split("|") if allowed else bool(getattr(self, name))
        return holds != condition.startswith("not ")

    def in_force(self) -> Json:
        """The settings that apply, as JSON holds them."""
        values = self.model_dump(mode="json")
        applying = (name for name, note in self.notes() if self.applies(note))
        return {name: values[name] for name in applying if values[name] is not None}

    def aids(self) -> Json:
        values, fields = self.in_force(), type(self).model_fields
        return {
            name: values[name]
            for name, note in self.notes()
            if note.aid and name in values and getattr(self, name) != fields[name].default
        }


class TaskSettings(Settings):
    max_steps: int | None = setting(
        None, "an episode's limit; unless set, the task's own", "steps", ge=1, le=MAX_EPISODE
    )
    success: Any = setting(
        None, "the last states that make an episode a success; in Python, also a function of one"
    )

    @field_serializer("success", when_used="json")
    def _without_code(self, success: object) -> object:
        return FUNCTION if callable(success) else success


class Objective(Settings):
    discount: float | None = setting(None, "unless set, the task's usual one", ge=0, le=1)


def by_own_names(settings: Given) -> Json:
    """With Poise's name for each of the field's letters, as in `gamma` or `alpha_schedule`."""
    named: Json = {}
    for name, value in settings.items():
        letter, joint, rest = name.partition("_")
        known = not rest or (letter == "alpha" and rest in ("schedule", "end", "power"))
        if (own := ALIASES.get(letter, letter) + joint + rest if known else name) in named:
            raise PoiseError(f"{own} is given twice, once by its letter")
        named[own] = value
    return named


def refuse_unknown(names: Iterable[str], *groups: type[Settings], kind: str = "setting") -> None:
    known = [name for group in groups for name in group.model_fields]
    for name in names:
        if name not in known:
            raise unknown(kind, name, known)


def shown(value: object, digits: int = 7) -> str:
    """A value as `--set` takes it."""
    if callable(value):
        return value.__name__ if isinstance(value, type) else FUNCTION
    if isinstance(value, list | tuple) and not hasattr(value, "worth"):
        nested = (
            f"[{shown(v, digits)}]" if isinstance(v, list | tuple) else shown(v, digits)
            for v in value
        )
        return ",".join(nested)
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)


def pairs(values: Given, between: str = "  ") -> str:
    """Settings as `--set` takes them."""
    texts = (f"{name}={shown(value)}" for name, value in values.items())
    return between.join(t if len(t) <= LONGEST_LIST else f"{t[:LONGEST_LIST]}..." for t in texts)


def plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's, and any sequence but a user's part as a list."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, list | tuple | range) and not hasattr(value, "worth"):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _explain(invalid: ValidationError, values: Given) -> str:
    first, *_ = errors = invalid.errors()
    if not first["loc"]:
        return first["msg"].removeprefix("Value error, ")
    name = str(first["loc"][0])
    wants = (error["msg"].removeprefix("Input should ") for error in errors if name in error["loc"])
    wanted = " or ".join(dict.fromkeys(wants)).replace("a valid tuple", "a list")
    wanted = re.sub(r"\d{16,}", lambda digits: f"{float(digits[0]):g}", wanted)
    verb = "it should " if first["msg"].startswith("Input should") else ""
    return f"{name} cannot be {shown(values[name])[:60] or 'empty'}: {verb}{wanted}"
