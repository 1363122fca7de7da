"""One experiment on a plant."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Push(NamedTuple):
    """An extra input, which the controller's limit does not bound."""

    size: float
    time: float = 5.0
    length: float = 0.1


@dataclass(frozen=True)
class Trial:
    name: str
    start: tuple[float, ...]
    pushes: tuple[Push, ...] = ()
    changes: Mapping[str, Any] = field(default_factory=dict)  # to the plant's settings
    duration: float = 20.0
