"""The settings that choose a table for a continuous state."""

from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, model_validator

from poise.errors import PoiseError
from poise.features.cells import EvenCells, cells_between
from poise.features.features import Features
from poise.features.grid import Grid
from poise.features.tiles import tiles
from poise.settings import Json, Settings, setting

Size = Annotated[int, Field(ge=1, le=10**6)]


class TableSettings(Settings):
    table: Literal["cells", "grid", "tiles"] = setting(
        "cells", "plain cells, an interpolated grid, or tiles", aid=True
    )
    edges: tuple[tuple[float, ...], ...] | None = setting(
        None, "the borders between cells on each axis", "SI, radians", needs="table=cells"
    )
    bins: tuple[Size, ...] = setting((), "cells or nodes on each axis", needs="not edges")
    ranges: tuple[float | tuple[float, float], ...] = setting(
        (), "each axis's half-width, or its [low, high]", "SI, radians", needs="not edges"
    )
    crowded: bool = setting(
        False, "space nodes quadratically, closest in the middle", aid=True, needs="table=grid"
    )

    tilings: int = setting(
        8, "shifted copies of the cells", aid=True, needs="table=tiles", ge=1, le=64
    )

    @model_validator(mode="before")
    @classmethod
    def _only_cells_have_edges(cls, values: Json) -> Json:
        return values | {"edges": None} if values.get("table", "cells") != "cells" else values

    def build(self, axes: tuple[str, ...]) -> Features:
        if self.edges:
            self._check_one_each("edges", axes)
            if any(low >= high for axis in self.edges for low, high in pairwise(axis)):
                raise PoiseError("edges must rise along each axis")
            return cells_between(self.edges)
        self._check_one_each("bins", axes)
        self._check_one_each("ranges", axes)
        low, high = zip(*self.spans(), strict=True)
        if not all(1e-100 < b - a < 1e100 for a, b in self.spans()):
            raise PoiseError("each of the ranges must be a positive half-width, or [low, high]")
        if self.table == "cells":
            return EvenCells(low, high, self.bins)
        if self.table == "tiles":
            return tiles(low, high, self.bins, self.tilings)
        if min(self.bins) < 2:
            raise PoiseError("bins must be 2 or more on each axis of a grid")
        return Grid(low, high, self.bins, self.crowded)

    def symmetric(self) -> bool:
        axes = self.edges or self.spans()
        return self.table != "tiles" and all(
            np.allclose(axis, np.negative(axis)[::-1], atol=0) for axis in axes
        )

    def spans(self) -> list[tuple[float, float]]:
        return [span if isinstance(span, tuple) else (-span, span) for span in self.ranges]

    def _check_one_each(self, name: str, axes: tuple[str, ...]) -> None:
        if len(getattr(self, name)) != len(axes):
            raise PoiseError(f"{name} needs {len(axes)} items, one each for {', '.join(axes)}")
