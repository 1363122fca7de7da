"""Short vectors as tuples. Their length is known when compiling, so they live in registers.

A long one is an array, for which these functions do the same.
"""

from typing import Any, TypeVar, cast

import numpy as np

from poise.compile.backend.intrinsics import as_view, tuple_item, tuple_setitem
from poise.compile.memory import Floats
from poise.compile.parts import compiled_as, inline

Item = TypeVar("Item")
Vector = tuple[float, ...]
MAGNITUDE = 2**63 - 1  # a float's bits, but for its sign


def put(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    """A copy of the tuple with one item replaced; or the array, changed."""
    if isinstance(items, np.ndarray):
        return _set(items, index, item)
    return (*items[:index], item, *items[index + 1 :])


def _set(items: Any, index: int, item: Any) -> Any:
    items[index] = item
    return items


def as_vector(array: Floats) -> Vector:
    return cast(Vector, array)


compiled_as(as_vector)(lambda _: lambda array: as_view(array))


def _either(function: Any, of_tuple: Any, of_array: Any) -> None:
    compiled_as(function)(lambda items, *_: of_array if hasattr(items, "ndim") else of_tuple)


_either(put, lambda items, index, item: tuple_setitem(items, index, item), _set)


def item(items: tuple[Item, ...], index: int) -> Item:
    """`items[index]` from memory. Numba's own has a branch for each item, which keeps a loop over
    many from being unrolled."""
    return items[index]


_either(item, lambda items, index: tuple_item(items, index), item)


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


def pick(items: Vector, index: int) -> float:
    """`items[index]` by masking bits, because a branch neither vectorises nor can be foreseen."""
    bits = 0
    for other in range(len(items)):
        bits |= int(np.float64(items[other]).view(np.int64)) & -int(other == index)
    return float(np.int64(bits).view(np.float64))


def largest(items: Vector) -> float:
    """The largest of some action values. Unlike `max`, it compiles without branches."""
    best = items[0]
    for index in range(1, len(items)):
        best = items[index] if items[index] > best else best
    return best


def nth_reaching(items: Vector, bar: float, skipped: int) -> int:
    """The place of an item that reaches the bar, after so many others that do."""
    place = seen = 0
    for index in range(len(items) - 1):
        seen += items[index] >= bar
        place += seen <= skipped
    return place


def _nth_in_array(items: Floats, bar: float, skipped: int) -> int:
    left = int(skipped)
    for index in range(len(items)):
        left -= items[index] >= bar
        if left < 0:
            return index
    return 0


def _largest_in_array(items: Floats) -> float:
    """A maximum of floats does not vectorise, but one of integers in the same order does."""
    best = -MAGNITUDE
    for index in range(len(items)):
        best = max(best, _in_order(int(np.float64(items[index]).view(np.int64))))
    return float(np.int64(_in_order(best)).view(np.float64))


@inline
def _in_order(bits: int) -> int:
    return bits ^ ((bits >> 63) & MAGNITUDE)


_either(nth_reaching, nth_reaching, _nth_in_array)
_either(pick, pick, item)
_either(largest, largest, _largest_in_array)
