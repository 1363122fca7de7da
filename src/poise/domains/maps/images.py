"""A maze from a picture: dark walls, with a gap in the border to enter and another to leave."""

from itertools import groupby
from warnings import catch_warnings

import numpy as np

from poise.compile import Flags, Integers
from poise.errors import PoiseError
from poise.files.reading import PathLike

SUFFIXES = (".png", ".gif", ".bmp", ".jpg", ".jpeg")
MAX_PIXELS = 40_000_000


def read_picture(path: PathLike) -> str:
    """As a hash map. With other than two gaps, it marks neither start nor goal."""
    dark = _dark(path)
    if not dark.any() or dark.all():
        raise PoiseError(f"{path} shows no maze: it needs dark walls on a light ground")
    rows, columns = (np.flatnonzero(dark.any(axis=axis)) for axis in (1, 0))
    dark = dark[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    rims = (side[:3].any(axis=0) for side in (dark, dark[::-1], dark.T, dark.T[::-1]))
    if min(rim.mean() for rim in rims) < 0.5:
        raise PoiseError(f"{path} has no wall around its edge: save it without axes or text")
    wall = _thickness(dark)
    (down, heights), (across, widths) = _cells(dark, wall), _cells(dark.T, wall)
    walls = dark[down][:, across]
    if np.mean(walls.repeat(heights, 0).repeat(widths, 1) != dark) > 0.05:
        raise PoiseError(f"{path} shows no maze of upright, straight walls")
    cells = np.where(walls, "#", ".")
    if len(gaps := _gaps(walls)) == 2:
        entry, way_out = sorted(gaps, key=min)
        cells.flat[min(entry)], cells.flat[way_out] = "S", "G"
    return "\n".join(map("".join, cells.tolist()))


def _dark(path: PathLike) -> Flags:
    from PIL import Image

    try:
        with (
            catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=("PNG", "GIF", "BMP", "JPEG")) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            ground = Image.new("RGBA", image.size, "white")
            grey = np.array(Image.alpha_composite(ground, image.convert("RGBA")).convert("L"))
    except Image.DecompressionBombError:
        raise PoiseError(f"{path} is past the limit of {MAX_PIXELS:,} pixels") from None
    except (OSError, SyntaxError, ValueError):
        raise PoiseError(f"cannot read {path}: it is not a picture, or it is damaged") from None
    return np.asarray(grey < (int(grey.min()) + int(grey.max())) / 2)


def _thickness(dark: Flags) -> int:
    """Of a wall: the least length of a dark run that is at all common."""
    edges = np.flatnonzero(np.diff(np.pad(dark, ((0, 0), (1, 1))).ravel()))
    counts = np.bincount(edges[1::2] - edges[::2])
    return int(np.argmax(counts > counts.max() / 5))


def _cells(dark: Flags, wall: int) -> tuple[Integers, Integers]:
    """For each row of cells, a row of pixels in its middle, and how many it has."""
    changes = (dark[1:] != dark[:-1]).sum(axis=1)
    borders = [0]
    for border in (np.flatnonzero(changes > wall // 2) + 1).tolist():
        if min(border - borders[-1], len(dark) - border) > wall / 2:  # and not a blurred edge
            borders.append(border)
        elif borders[-1] and changes[border - 1] > changes[borders[-1] - 1]:
            borders[-1] = border
    bands = np.diff([*borders, len(dark)])
    thin, wide = bands[::2], bands[1::2]
    blur = 2 * (wall > 2)
    ruled = len(thin) > len(wide) > 1 and max(np.ptp(thin), np.ptp(wide)) <= blur
    if not ruled:  # thin walls between wide passages take a cell each; blocks go by their size
        counts = np.maximum(np.rint(bands / min(wall, bands.min())), 1).astype(int)
        counts = np.maximum(np.rint(bands * counts.sum() / len(dark)), 1).astype(int)
        borders = (
            np.concatenate(
                [
                    np.linspace(b, b + n, k, False)
                    for b, n, k in zip(borders, bands, counts, strict=True)
                ]
            )
            .astype(int)
            .tolist()
        )
        bands = np.diff([*borders, len(dark)])
    return np.asarray(borders + bands // 2), bands


def _gaps(walls: Flags) -> list[list[int]]:
    """The cells of each opening in the border."""
    cells = np.arange(walls.size).reshape(walls.shape)
    ring = np.r_[cells[0, :-1], cells[:-1, -1], cells[-1, :0:-1], cells[:0:-1, 0]]
    ring = np.roll(ring, -int(walls.flat[ring].argmax())) if len(ring) else ring
    runs = groupby(ring.tolist(), walls.ravel().__getitem__)
    return [list(run) for solid, run in runs if not solid]
