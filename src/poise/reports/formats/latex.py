"""A report for XeLaTeX."""

import re
from pathlib import Path

from poise.language import CHINESE
from poise.reports.document import Report
from poise.reports.formats.columns import UNBROKEN
from poise.reports.formats.pandoc import Tree, node
from poise.settings import Json

TEMPLATE = Path(__file__).parents[1] / "templates" / "report.tex"
NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
GREEK = {chr(code): name for code, name in enumerate(NAMES.split(), 0x3B1)}


class LatexTree(Tree):
    def indent(self, depth: int) -> Json:
        return node("RawInline", ["latex", rf"\hspace*{{{1.5 * depth}em}}"])

    def word(self, word: str) -> list[Json]:
        """LaTeX would let a long list of numbers run off the page."""
        pieces = re.findall(rf".{{1,{UNBROKEN}}}?[,=_]|.{{1,{UNBROKEN}}}", word)
        if len(word) <= UNBROKEN or word.isspace() or CHINESE.search(word):
            return super().word(word)
        gap = node("RawInline", ["latex", r"\allowbreak{}"])
        return [inline for piece in pieces for inline in (gap, *Tree.word(self, piece))][1:]


def latex(report: Report, folder: Path) -> bytes:
    tree = LatexTree(report, lambda name: (folder / "figures" / f"{name}.pdf").as_posix())
    flags = {"zh": report.language == "zh", "chinese": CHINESE.search(repr(report.sections))}
    options = (f"--variable={flag}" for flag, on in flags.items() if on)
    source = tree.convert(
        "latex-smart", f"--template={TEMPLATE}", "--wrap=none", "--eol=lf", *options
    )
    return re.sub(f"includegraphics.*|[{''.join(GREEK)}]", _as_maths, source.decode()).encode()


def _as_maths(found: re.Match[str]) -> str:
    """LaTeX's text font has no small Greek letters. A file's name stays as it is."""
    return rf"\ensuremath{{\{GREEK[found[0]]}}}" if found[0] in GREEK else found[0]
