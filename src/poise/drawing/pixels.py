"""Scenes as images."""

from functools import cache

from PIL import Image, ImageColor, ImageDraw, ImageFont

from poise.drawing.fonts import font_for
from poise.drawing.shapes import INK, PAPER, Box, Disc, Label, Line, Point, Scene, Tiles

LETTERS = 16  # pixels high


def font(text: str, times: int = 1) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return _loaded(found.path if (found := font_for(text)) else None, LETTERS * times)


@cache
def _loaded(path: str | None, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(path, size) if path else ImageFont.load_default(size)


def image(scene: Scene, width: int, smooth: int = 2) -> Image.Image:
    """Draw `smooth` times too large and shrink, which softens the edges."""
    (left, bottom), (right, top) = scene.low, scene.high
    height = max(1, round(width * (top - bottom) / (right - left)))
    scale = smooth * width / (right - left)
    picture = Image.new("RGB", (smooth * width, smooth * height), PAPER)
    pen = ImageDraw.Draw(picture)

    def at(point: Point, dx: float = 0, dy: float = 0) -> Point:
        return (point[0] + dx - left) * scale, (top - point[1] - dy) * scale

    for shape in scene.shapes:
        match shape:
            case Line(points, thickness, colour):
                pen.line([at(p) for p in points], colour, max(1, round(thickness * scale)), "curve")
            case Disc(centre, radius, colour):
                pen.circle(at(centre), radius * scale, colour)
            case Box(centre, (wide, high), colour):
                pen.rectangle(
                    [at(centre, -wide / 2, high / 2), at(centre, wide / 2, -high / 2)], colour
                )
            case Label(centre, text):
                pen.text(at(centre), text, INK, font(text, smooth), anchor="mm")
            case Tiles(shades, palette):
                tiles = Image.fromarray(shades)
                tiles.putpalette(
                    [level for colour in palette for level in ImageColor.getrgb(colour)]
                )
                picture.paste(tiles.convert("RGB").resize(picture.size, Image.Resampling.NEAREST))
    return picture.reduce(smooth)
