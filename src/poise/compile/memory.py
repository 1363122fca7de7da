"""All that changes during a run, held in arrays with one row for each seed.

Parts ask for what they need by name while they are built. That one list is what is
checked against the size limit, saved in a run file, and checked when a file is opened.
"""

from collections.abc import Mapping
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from poise.errors import PoiseError

Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

MAX_BYTES = 4 * 2**30
MAX_COUNT = 2**60


class Memory:
    def __init__(self, seeds: int) -> None:
        self.seeds = seeds
        self.arrays: dict[str, NDArray[Any]] = {}
        self.fields: dict[str, tuple[type, tuple[int, ...]]] = {}
        self._bounds: dict[str, int] = {}
        self.size = 0  # bytes

    def floats(self, name: str, *shape: int, fill: float = 0.0) -> Floats:
        """A new array, seeds x shape."""
        array = self._allocate(name, shape, np.float64)
        if fill:  # zeros cost no memory until they are used
            array.fill(fill)
        return array

    def integers(self, name: str, *shape: int, below: int = MAX_COUNT) -> Integers:
        """The same for counts and indices, which stay in [0, below)."""
        self._bounds[name] = below
        return self._allocate(name, shape, np.int64)

    def scratch(self, names: str, kind: type, *shape: int) -> None:
        """Fields of the block that need not outlive a step."""
        self.fields.update(dict.fromkeys(names.split(), (kind, shape)))

    def carried(self, name: str, kind: type, *shape: int, below: int = MAX_COUNT) -> None:
        """A field of the block that each seed carries from step to step."""
        self.scratch(name, kind, *shape)
        if kind is float:
            self.floats(name, *shape)
        else:
            self.integers(name, *shape, below=below)

    def restore(self, saved: Mapping[str, NDArray[Any]]) -> None:
        """Take over saved arrays. Compiled code trusts them, so they are checked here."""
        for name, array in self.arrays.items():
            stored = saved.get(name)
            if stored is None or stored.shape != array.shape or stored.dtype != array.dtype:
                raise PoiseError(f"the stored '{name}' does not fit the settings")
            if name in self._bounds and ((stored < 0) | (stored >= self._bounds[name])).any():
                raise PoiseError(f"the stored '{name}' is out of range")
            array[...] = stored

    def reserve(self, size: int) -> None:
        """Count so many bytes against the limit."""
        self.size += size
        if self.size > MAX_BYTES:
            raise PoiseError(
                f"this run needs at least {self.size / 2**30:,.1f} GiB and the limit is "
                f"{MAX_BYTES // 2**30} GiB: use fewer seeds or a smaller table"
            )

    def _allocate(self, name: str, shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
        self.reserve(8 * self.seeds * prod(shape))
        self.arrays[name] = np.zeros((self.seeds, *shape), dtype)
        return self.arrays[name]
