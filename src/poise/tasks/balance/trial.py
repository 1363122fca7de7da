"""One experiment on a plant, in SI units and radians."""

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
    stretch: float = 1.0  # and then the pole is made so many times as long
    duration: float = 20.0
    noise: tuple[float, ...] = ()  # each sensor's standard deviation
    delay: float = 0.0  # between a measurement and the input that answers it
