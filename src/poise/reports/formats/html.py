"""A report as one page, which needs no script, no network and no other file to be read."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

import jinja2
from latex2mathml.converter import convert
from markupsafe import Markup
from matplotlib.figure import Figure

from poise.language import LANGUAGES, phrase, tr
from poise.reports.document import Report, spans
from poise.reports.formats.columns import parts
from poise.reports.formats.figures import data_address, lettering

SMALLEST = 9  # pixels, for any text


def page(
    report: Report,
    folder: Path,
    assets: Mapping[str, bytes],
    documents: Sequence[str],
    digests: Sequence[str],
) -> bytes:
    def links(name: str) -> dict[str, str]:
        """By format, the files of one figure or table."""
        paths = (Path(asset) for asset in assets if Path(asset).stem == name)
        return {path.suffix[1:].upper(): quote((folder / path).as_posix()) for path in paths}

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("poise.reports"), autoescape=True, trim_blocks=True
    )
    pages.filters |= {"inline": data_address, "typeset": _typeset, "words": _words}
    pages.globals |= {"tr": tr, "phrase": phrase, "parts": parts, "least_width": _least_width}
    whole = {Path(name).suffix[1:].upper(): quote(name) for name in documents} | links("report")
    values = {"assets": assets, "links": links, "whole": whole, "digests": digests}
    template = pages.get_template("report.html")
    return template.render(report=report, tag=LANGUAGES[report.language], **values).encode()


def _typeset(latex: str, display: str = "block") -> Markup:
    """As MathML, which takes the colour and size of the text around it."""
    spaced = r'<mo lspace="0.17em" rspace="0.17em">\1</mo>'
    return Markup(re.sub("<mi>(sin|cos|ln)</mi>", spaced, convert(latex, display=display)))


def _words(text: str) -> Markup:
    pieces = (_typeset(piece, "inline") if maths else piece for piece, maths in spans(text))
    return Markup().join(pieces)


def _least_width(figure: Figure) -> str:
    """At which its smallest text can still be read."""
    points = min((float(text.get_fontsize()) for text in lettering(figure)), default=SMALLEST)
    return f"{72 * figure.get_figwidth() * SMALLEST / points:.1f}px"
