"""Frames, played in the terminal or written as a GIF."""

import io
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from rich.console import Console
from rich.live import Live
from rich.text import Text

from poise.domains.maps.picture import Picture
from poise.drawing import shapes
from poise.drawing.text import text
from poise.evaluation.simulation import Response
from poise.files.writing import Kind
from poise.plants.rig import Quantity, Rig, form_for

if TYPE_CHECKING:
    from PIL.Image import Image

Item = TypeVar("Item")
MOST_FRAMES = 600
GIF_SIZE = 640  # pixels along the longer side
CAPTION = 30
LAST_FRAME = 1500  # milliseconds
MARK = b"Poise"


class Frame(NamedTuple):
    caption: str
    content: Picture | shapes.Scene

    def scene(self) -> shapes.Scene:
        return self.content.scene() if isinstance(self.content, Picture) else self.content

    def text(self, console: Console) -> str:
        plain, columns, rows = console.options.ascii_only, console.width - 1, console.height - 2
        if isinstance(self.content, Picture):
            return f"{self.caption}\n{self.content.window(plain, rows, columns)}"
        return f"{self.caption}\n{text(self.content, min(columns, 100), plain)}"


def plant_frames(rig: Rig, response: Response, stride: int) -> list[Frame]:
    frames = []
    readings = {gauge: gauge.read(response.states) for gauge in rig.gauges}
    for sample in sorted({*range(0, len(response.time), stride), len(response.time) - 1}):
        state, control = response.states[sample], response.drives[sample]
        fell = response.fell and sample == len(response.time) - 1
        pushed = response.pushes[max(0, sample - 4 * stride) : sample + 1].any()
        caption = (
            f"t {response.time[sample]:5.2f} s   "
            + "".join(
                _reading(g.quantity, values[sample], g.limit) + "   "
                for g, values in readings.items()
            )
            + _reading(rig.control, control, rig.input_limit)
            + ("   pushed" if pushed else "")
            + ("   fallen" if fell else "")
        )
        frames.append(Frame(caption, rig.scene(tuple(state), control)))
    return frames


def _reading(quantity: Quantity, size: float, limit: float) -> str:
    return f"{quantity.name} {quantity.written(size, '+5' + form_for(10 * limit))}"


def thinned(items: Iterable[Item], most: int) -> list[Item]:
    """Evenly spaced items, with the first and the last, from a stream of any length."""
    kept: list[Item] = []
    stride, last = 1, []
    for number, item in enumerate(items):
        last = [item]
        if number % stride == 0:
            kept.append(item)
            if len(kept) >= most:
                kept, stride = kept[::2], 2 * stride
    return kept + [item for item in last if item is not kept[-1]]


def play(frames: Iterable[Frame], delay: float, console: Console) -> None:
    """Redraw in place on a terminal. Elsewhere, print one frame below another."""
    with Live(console=console, auto_refresh=False) as live:
        due = time.monotonic()
        for frame in frames:
            if console.is_interactive:
                live.update(Text(frame.text(console), no_wrap=True), refresh=True)
            else:
                console.out(frame.text(console), end="\n\n", highlight=False)
            due += delay
            time.sleep(max(0.0, due - time.monotonic()))


def gif(frames: Iterable[Frame], delay: float) -> bytes:
    from PIL import Image, ImageDraw, ImageOps

    from poise.drawing.pixels import font, image

    pictures = []
    for frame in thinned(frames, MOST_FRAMES):
        scene = frame.scene()
        wide, high = (top - bottom for bottom, top in zip(scene.low, scene.high, strict=True))
        picture = image(scene, max(1, round(GIF_SIZE * min(1, wide / high))))
        margins = (0, CAPTION, GIF_SIZE - picture.width, 0)
        picture = ImageOps.expand(picture, margins, shapes.PAPER)
        ImageDraw.Draw(picture).text((8, 6), frame.caption, shapes.INK, font(frame.caption))
        pictures.append(picture.quantize(64, Image.Quantize.FASTOCTREE))
    return gif_of(pictures, delay)


def gif_of(pictures: Sequence["Image"], delay: float) -> bytes:
    durations = [max(20, 1000 * delay)] * (len(pictures) - 1) + [LAST_FRAME]
    file = io.BytesIO()
    pictures[0].save(
        file,
        "GIF",
        save_all=True,
        append_images=pictures[1:],
        duration=durations,
        loop=0,
        comment=MARK,
    )
    return file.getvalue()


def _is_own_gif(path: Path) -> bool:
    """Without the mark, it is known by its width and the pause on its last frame."""
    from PIL import Image, ImageSequence

    with Image.open(path, formats=["GIF"]) as film:
        if film.info.get("comment") == MARK:
            return True
        times = [frame.info["duration"] for frame in ImageSequence.Iterator(film)]
        return bool(film.width == GIF_SIZE and times[0] < times[-1] == LAST_FRAME)


ANIMATION = Kind("an animation", ".gif", _is_own_gif)
