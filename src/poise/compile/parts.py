"""Parts: named tuples whose ordinary methods run both in Python and in compiled code.

A part's class picks the code and its fields are run-time values. A kernel therefore
compiles once for each combination of classes, and that code can be cached on disk.
"""

from collections import namedtuple
from collections.abc import Callable
from functools import partial
from inspect import isfunction
from types import FunctionType
from typing import Any, NamedTuple, TypeVar, cast, dataclass_transform

from poise.compile.backend.inlining import inline_as
from poise.compile.backend.methods import allow_method

Class = TypeVar("Class", bound=type)
Member = TypeVar("Member", bound="Part")
Function = TypeVar("Function", bound=Callable[..., Any])
INLINED: set[object] = set()


def inline(function: Function) -> Function:
    """Mark a plain function, so that your own agent, rule or features can call it."""
    code = function if function.__module__.startswith("poise.") else detached(function)
    compiled_as(function)(lambda *_: code)
    INLINED.add(function)
    return function


def detached(function: Any, names: dict[str, Any] | None = None) -> Any:
    """A copy with no module, and perhaps other globals. The compiler's thread would import that
    module, and so wait for ever on one that is still being imported."""
    own = function.__code__, names or function.__globals__, None, function.__defaults__
    twin = FunctionType(*own, function.__closure__)
    twin.__kwdefaults__, twin.__module__ = function.__kwdefaults__, None  # type: ignore[assignment]
    return twin


def compiled_as(function: Callable[..., Any]) -> Any:
    """Marks what picks, from the types of its arguments, the code that stands for this function."""
    return partial(inline_as, function)


def part(cls: Class) -> Class:
    """Let compiled code call the methods of a NamedTuple class."""
    for name, method in vars(cls).items():
        if isfunction(method) and not name.startswith("_") and allow_method(method):
            inline(method)
    return cls


@dataclass_transform(frozen_default=True)
class Inheriting(type):
    """Makes classes that are parts and, unlike NamedTuples, inherit fields and methods."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> "Inheriting":
        draft = type(name, (), body)
        own = [
            field for field, kind in draft.__annotations__.items() if "ClassVar" not in str(kind)
        ]
        inherited = [field for base in bases for field in getattr(base, "_fields", ())]
        fields = list(dict.fromkeys(inherited + own))
        defaults = [body.pop(field) for field in own if field in body]
        row = namedtuple(name, fields, defaults=defaults)  # type: ignore[misc]
        return part(super().__new__(cls, name, (row, *bases), body))


class Part(metaclass=Inheriting):
    """A part whose subclasses inherit its fields and methods."""


def members(part: Part) -> dict[str, Any]:
    """Its fields, with which to begin a subclass's."""
    return cast(NamedTuple, part)._asdict()


def replaced(part: Member, **fields: object) -> Member:
    return cast(Member, cast(NamedTuple, part)._replace(**fields))


@part
class On(NamedTuple):
    def on(self) -> bool:
        return True


@part
class Off(NamedTuple):
    def on(self) -> bool:
        return False


Switch = On | Off


def switch(on: object) -> Switch:
    """A choice that is made when compiling, so that what is off costs nothing."""
    return On() if on else Off()
