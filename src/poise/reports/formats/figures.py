"""A figure as image files."""

import io
from base64 import b64encode

from matplotlib.figure import Figure
from matplotlib.text import Text

from poise.drawing.fonts import font_for

DPI = 300


def lettering(figure: Figure) -> list[Text]:
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def with_glyphs(figure: Figure) -> Figure:
    """Chinese text falls back on a font that has it."""
    texts = figure.findobj(Text)  # a tick's may still be empty
    if font := font_for("".join(text.get_text() for text in texts)):
        for text in texts:
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), font.family])))
    return figure


def rendered(figure: Figure, *kinds: str) -> dict[str, bytes]:
    layout, images = with_glyphs(figure).get_layout_engine(), {}
    if layout:  # once, and without the whole drawing that saving would spend on it
        layout.execute(figure)
    figure.set_layout_engine(None)
    for kind in kinds:
        figure.savefig(file := io.BytesIO(), format=kind, dpi=DPI)
        images[kind] = file.getvalue()
    figure.set_layout_engine(layout)
    return images


def data_address(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"
