"""A report as pandoc's syntax tree. Text goes in as text, so none of it can act as markup."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pypandoc

from poise.language import LANGUAGES, phrase, tr
from poise.reports.document import Algorithm, Code, Formula, Item, Plot, Report, Table, Text, spans
from poise.reports.formats.columns import parts
from poise.settings import Json

PLAIN: list[object] = ["", [], []]  # no identifier, classes or attributes
CONTROLS = "[\x00-\x1f\x7f]"
NO_CAPTION: list[object] = [None, []]


def node(kind: str, content: object = None) -> Json:
    return {"t": kind} if content is None else {"t": kind, "c": content}


class Tree:
    """`image` gives a figure's address from its name."""

    def __init__(self, report: Report, image: Callable[[str], str]) -> None:
        self.report, self.image = report, image

    def convert(self, to: str, *options: str) -> bytes:
        report, blocks = self.report, [node("Para", self.words(self.report.subtitle))]
        for number, (title, items) in enumerate(report.sections.items(), 1):
            if content := [block for item in items for block in self.blocks(item)]:
                heading = [1, [f"section-{number}", [], []], self.words(phrase(title))]
                blocks += [node("Header", heading), *content]
        meta = {
            "title": node("MetaInlines", self.words(report.title)),
            "lang": node("MetaString", LANGUAGES[report.language]),
        }
        tree = json.dumps({"pandoc-api-version": [1, 23], "meta": meta, "blocks": blocks})
        arguments = ["--standalone", *["--number-sections"] * report.numbered, *options]
        with TemporaryDirectory() as folder:
            path = Path(folder, "report")
            pypandoc.convert_text(tree, to, "json", arguments, outputfile=path, verify_format=False)
            return path.read_bytes()

    def blocks(self, item: Item) -> list[Json]:
        match item:
            case Text(text):
                return [node("Para", self.words(text))]
            case Formula(latex):
                return [node("Para", [node("Math", [node("DisplayMath"), latex])])]
            case Code(code):
                return [node("CodeBlock", [PLAIN, code])]
            case Algorithm():
                return self.algorithm(item)
            case Plot(name, figure, caption):
                image = node(
                    "Image",
                    [
                        ["", [], [["width", f"{figure.get_figwidth():g}in"]]],
                        [],
                        [self.image(name), ""],
                    ],
                )
                content = [[name, [], []], self.caption(caption), [node("Plain", [image])]]
                return [node("Figure", content)]
            case Table():
                return list(self.table(item))
        return []  # a film cannot be printed

    def words(self, text: str) -> list[Json]:
        return [
            inline
            for piece, maths in spans(text)
            for inline in (
                [node("Math", [node("InlineMath"), piece])] if maths else self.plain(piece)
            )
        ]

    def plain(self, text: str) -> list[Json]:
        words = re.findall(r"\s+|\S+", text)
        return [inline for word in words for inline in self.word(word)]

    def word(self, word: str) -> list[Json]:
        return [node("Space") if word.isspace() else node("Str", re.sub(CONTROLS, "?", word))]

    def caption(self, text: str) -> list[object]:
        return [None, [node("Plain", self.words(text))]] if text else NO_CAPTION

    def algorithm(self, box: Algorithm) -> list[Json]:
        """As a table of one cell, which has its rules and stays on one page."""
        number = self.report.items(Algorithm).index(box) + 1
        title = node("Strong", self.words(f"{tr('Algorithm')} {number}. {box.title}"))
        lines = [[self.indent(depth), *self.words(line)] for depth, line in box.steps()]
        cell = [inline for line in lines for inline in (node("LineBreak"), *line)][1:]
        return self.grid(NO_CAPTION, [True], [1.0], [[title]], [[cell]])

    def indent(self, depth: int) -> Json:
        return node("Str", "\N{NO-BREAK SPACE}" * 6 * depth)

    def table(self, table: Table) -> Iterator[Json]:
        for number, (headings, rows, worded, widths, _) in enumerate(parts(table)):
            head, *body = ([self.words(text) for text in row] for row in (headings, *rows))
            yield from self.grid(
                self.caption("" if number else table.caption), worded, widths, head, body
            )

    def grid(
        self,
        caption: list[object],
        worded: Sequence[bool],
        widths: Sequence[float],
        head: Sequence[list[Json]],
        body: Sequence[Sequence[list[Json]]],
    ) -> list[Json]:
        def row(cells: Sequence[list[Json]]) -> list[object]:
            return [PLAIN, [[PLAIN, node("AlignDefault"), 1, 1, [node("Plain", c)]] for c in cells]]

        columns = [
            [node("AlignLeft" if left else "AlignRight"), node("ColWidth", width)]
            for left, width in zip(worded, widths, strict=True)
        ]
        bodies = [[PLAIN, 0, [], list(map(row, body))]]
        return [node("Table", [PLAIN, caption, columns, [PLAIN, [row(head)]], bodies, [PLAIN, []]])]
