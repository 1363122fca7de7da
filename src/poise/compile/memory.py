"""All that changes during a run, held in arrays with one row for each seed.

A part asks for an array by name while it is built, and gets the first seed's row, so it is written
for one seed. That one list of arrays is what is checked against the size limit, saved in a run
file, and checked when a file is opened.
"""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from poise.compile.backend.intrinsics import moving_arrays
from poise.compile.parts import compiled_as
from poise.errors import NO_MEMORY, PoiseError

Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Array: TypeAlias = NDArray[Any]  # of any kind of number
Part = TypeVar("Part")

MAX_BYTES = 4 * 2**30
MAX_COUNT = 2**60
CACHE_LINE = 64  # bytes


def aligned(size: int) -> Array:
    """So many zero bytes, which begin a cache line."""
    room = np.zeros(size + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][:size]


class Memory:
    def __init__(self, seeds: int | Sequence[int]) -> None:
        """For so many seeds from 0, or for these."""
        self.numbers = range(seeds) if isinstance(seeds, int) else seeds
        self.seeds = len(self.numbers)
        self.arrays: dict[str, Array] = {}
        self._bounds: dict[str, int] = {}
        self._rows = np.arange(self.seeds)
        self._scratch: list[Array] = []
        self.size = 0  # bytes

    def floats(self, name: str, *shape: int, fill: float = 0.0) -> Floats:
        """A new array for each seed. Without a shape it holds one number, at index 0."""
        row = self._allocate(name, shape, np.dtype(float))
        if fill:  # zeros cost no memory until they are used
            self.arrays[name].fill(fill)
        return row

    def integers(self, name: str, *shape: int, below: int = MAX_COUNT) -> Integers:
        """The same for counts and indices, which stay in [0, below)."""
        self._bounds[name] = below
        return self._allocate(name, shape, np.dtype(np.int64))

    def scratch(self, *shape: int) -> Floats:
        """Room to work in, which holds nothing from one chunk of steps to the next."""
        row = self.floats("scratch", *shape)
        self._scratch.append(self.arrays.pop("scratch"))
        return row

    def constants(self, rows: Array) -> Floats:
        """A row for each seed, of numbers that follow from it and so are not saved."""
        row = self.scratch(*rows.shape[1:])
        self._scratch[-1][...] = rows
        return row

    def rows(self) -> Integers:
        """Each seed's place among the seeds, at index 0. It is no part of what is saved."""
        return self._rows[:1]

    def spread(self, part: Part) -> Part:
        """The part for all seeds at once, which `of_seed` takes one of."""
        if isinstance(part, np.ndarray):
            arrays = *self.arrays.values(), *self._scratch, self._rows[:]
            homes = (array for array in arrays if array.base is part.base)
            home = next(homes, None)
            return cast(Part, part if home is None else PerSeed(part, home.strides[0]))
        if isinstance(part, tuple) and hasattr(part, "_fields"):
            return type(part)(*map(self.spread, part))
        return part

    def restore(self, saved: Mapping[str, Array]) -> None:
        """Take over saved arrays. Compiled code trusts them, so they are checked here."""
        for name, array in self.arrays.items():
            stored = saved.get(name)
            if stored is None or stored.shape != array.shape or stored.dtype != array.dtype:
                raise PoiseError(f"the stored '{name}' does not fit the settings")
            if name in self._bounds and ((stored < 0) | (stored >= self._bounds[name])).any():
                raise PoiseError(f"the stored '{name}' is out of range")
            array[...] = stored

    def adopt(self, saved: Mapping[str, Array]) -> None:
        """Make room for the arrays of a part that is absent, so that they are saved again."""
        for name, array in saved.items():
            if name not in self.arrays and array.dtype in (np.float64, np.int64):
                self._allocate(name, array.shape[1:], array.dtype)

    def reserve(self, size: int) -> None:
        """Count so many bytes against the limit."""
        self.size += size
        if self.size > MAX_BYTES:
            raise PoiseError(
                f"this run needs at least {self.size / 2**30:,.1f} GiB and the limit is "
                f"{MAX_BYTES // 2**30} GiB: use fewer seeds or a smaller table"
            )

    def _allocate(self, name: str, shape: tuple[int, ...], kind: np.dtype[Any]) -> Array:
        if name in self.arrays:
            raise PoiseError(f"the run already has an array named '{name}'")
        # With an odd number of lines each, seeds share none, and their hot entries do not all
        # compete for the same few places in the cache.
        size = kind.itemsize * prod(shape)
        stride = CACHE_LINE * (-(-size // CACHE_LINE) | 1)
        self.reserve(self.seeds * stride)
        try:
            room = aligned((self.seeds + 1) * stride)  # with a row for lanes that have no seed
        except MemoryError:
            raise PoiseError(NO_MEMORY) from None
        rows = room.reshape(-1, stride)[: self.seeds, :size].view(kind)
        self.arrays[name] = rows.reshape(self.seeds, *shape)
        return np.reshape(rows[0], shape or 1)


class PerSeed(NamedTuple):
    first: Array
    stride: int  # bytes to the next seed's


class OneSeed(NamedTuple):
    """A part that is picked out already."""

    part: Any


def of_seed(part: Part, row: int) -> Part:
    """One seed's part, out of a part that is spread."""
    if isinstance(part, OneSeed):
        return cast(Part, part.part)
    if isinstance(part, PerSeed):
        first, base = part.first, cast(Array, part.first.base)
        offset = first.ctypes.data - base.ctypes.data + int(row) * part.stride
        return cast(Part, np.ndarray(first.shape, first.dtype, base, offset * bool(first.size)))
    if isinstance(part, tuple) and hasattr(part, "_fields"):
        return type(part)(*(of_seed(member, row) for member in part))
    return part


_moved = moving_arrays(PerSeed)
compiled_as(of_seed)(lambda *_: lambda part, row: _moved(part, row))
