"""Scenes as images."""

from PIL import Image, ImageColor, ImageDraw

from poise.drawing.shapes import INK, PAPER, Box, Disc, Label, Line, Point, Scene, Tiles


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
                pen.text(at(centre), text, INK, anchor="mm", font_size=15 * smooth)
            case Tiles(shades, palette):
                tiles = Image.fromarray(shades)
                tiles.putpalette(
                    [level for colour in palette for level in ImageColor.getrgb(colour)]
                )
                picture.paste(tiles.convert("RGB").resize(picture.size, Image.Resampling.NEAREST))
    return picture.reduce(smooth)
