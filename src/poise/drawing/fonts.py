"""A font for Chinese, which neither Matplotlib nor Pillow brings."""

import logging
from functools import cache
from importlib import metadata
from typing import NamedTuple

from poise.errors import missing_extra
from poise.language import CHINESE

# Those of Windows, macOS and Linux.
INSTALLED = (
    "Microsoft YaHei",
    "SimHei",
    "Hiragino Sans GB",
    "Arial Unicode MS",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
)


class Font(NamedTuple):
    family: str
    path: str


@cache
def chinese_font() -> Font | None:
    """One of the system's, or the one that comes with the extra `thesis`."""
    from matplotlib.font_manager import fontManager

    for package in metadata.distributions(name="mpl-font"):
        fontManager.addfont(
            str(package.locate_file("mpl_font/fonts/noto/NotoSansCJKsc-Regular.otf"))
        )
    paths = {font.name: font.fname for font in fontManager.ttflist if font.weight == 400}
    return next((Font(name, paths[name]) for name in INSTALLED if name in paths), None)


def font_for(text: str) -> Font | None:
    """If the text needs another font than the usual one."""
    if not CHINESE.search(text):
        return None
    return chinese_font() or _say_that_there_is_none()


@cache
def _say_that_there_is_none() -> None:
    logging.getLogger("poise").warning(missing_extra("Chinese text in a figure", "thesis"))
