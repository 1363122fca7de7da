"""Short vectors as tuples. Their length is known when compiling, so they live in registers."""

from typing import Any, TypeVar

import numpy as np

from poise.compile.backend import tuple_item, tuple_setitem
from poise.compile.parts import compiled_as, inline

Item = TypeVar("Item")
Vector = tuple[float, ...]


def put(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    """A copy of the tuple with one item replaced."""
    return (*items[:index], item, *items[index + 1 :])


@compiled_as(put)
def _put(*_: Any) -> Any:
    return lambda items, index, item: tuple_setitem(items, index, item)


def item(items: tuple[Item, ...], index: int) -> Item:
    """`items[index]` from memory. Numba's own has a branch for each item, which keeps a loop over
    many from being unrolled."""
    return items[index]


compiled_as(item)(lambda *_: lambda items, index: tuple_item(items, index))


def column(rows: Any, lane: int) -> tuple[Any, ...]:
    """One lane of a block's field."""
    return tuple(rows[:, lane].tolist())


@compiled_as(column)
def _column(rows: Any, lane: Any) -> Any:
    zeros = (rows.dtype(0),) * rows.shape[0]

    def gather(rows: Any, lane: int) -> tuple[Any, ...]:
        items: tuple[Any, ...] = zeros
        for index in range(len(zeros)):
            items = tuple_setitem(items, index, rows[index, lane])
        return items

    return gather


@inline
def set_column(rows: Any, lane: int, items: tuple[Any, ...]) -> None:
    for index in range(len(items)):
        rows[index, lane] = item(items, index)


@inline
def pick(items: Vector, index: int) -> float:
    """`items[index]` by masking bits, because a branch neither vectorises nor can be foreseen."""
    bits = 0
    for other in range(len(items)):
        bits |= int(np.float64(items[other]).view(np.int64)) & -int(other == index)
    return float(np.int64(bits).view(np.float64))


@inline
def largest(items: Vector) -> float:
    """`max(items)`, likewise."""
    best = items[0]
    for index in range(1, len(items)):
        best = items[index] if items[index] > best else best
    return best
