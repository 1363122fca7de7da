"""Results as pandas tables, which need the extra `frames`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from poise.errors import missing_extra

if TYPE_CHECKING:
    from pandas import DataFrame

COUNTS = ("steps", "episodes")


def frame(columns: Mapping[str, object]) -> "DataFrame":
    try:
        from pandas import DataFrame
    except ImportError:
        raise missing_extra("to_frame", "frames") from None
    return DataFrame(columns).astype({name: int for name in COUNTS if name in columns})
