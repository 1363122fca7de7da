"""The one kind of error that Poise raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral
from typing import Any


class PoiseError(ValueError):
    """Bad input, with a one-line message that names the cause."""


def unknown(kind: str, name: object, known: Iterable[str], hint: str = "") -> PoiseError:
    """The error for a name that is not among the known ones, with the nearest if it is near."""
    known = list(known)
    near = get_close_matches(str(name).lower(), known, n=1, cutoff=0.7)
    advice = f"did you mean {near[0]}?" if near else hint or f"choose from {', '.join(known)}"
    return PoiseError(f"unknown {kind} {name!r}: {advice}")


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise PoiseError(f"{name} cannot be {value}: it is a whole number from {low:,} to {high:,}")
    return int(value)


def missing_extra(what: str, extra: str) -> PoiseError:
    return PoiseError(
        f"{what} needs the extra '{extra}': in Poise's folder, pip install \".[{extra}]\""
    )
