"""A report for Word: A4, with tables of three rules, as a thesis has them."""

import io
from collections.abc import Mapping

import docx
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor
from docx.styles.style import ParagraphStyle

from poise.reports.document import Report
from poise.reports.formats.figures import data_address
from poise.reports.formats.pandoc import Tree

# Points, and the Chinese face.
STYLES = {
    "Normal": (11, "SimSun"),
    "Title": (18, "SimHei"),
    "Heading 1": (14, "SimHei"),
    "Compact": (9, "SimSun"),  # in tables
    "Caption": (9.5, "SimSun"),
}
RULE = '<w:{} w:val="single" w:sz="10" w:color="000000"/>'
RULES = f"<w:tblBorders {nsdecls('w')}>{RULE.format('top')}{RULE.format('bottom')}</w:tblBorders>"


def word(report: Report, assets: Mapping[str, bytes]) -> bytes:
    tree = Tree(report, lambda name: data_address(assets[f"figures/{name}.png"], "png"))
    document = docx.Document(
        io.BytesIO(tree.convert("docx" + "+native_numbering" * report.numbered))
    )
    for section in document.sections:
        section.page_width, section.page_height = Cm(21), Cm(29.7)
        section.left_margin = section.right_margin = Cm(3)
        section.top_margin = section.bottom_margin = Cm(2.5)
    styles = {style.name: style for style in document.styles}
    for name, (points, chinese) in STYLES.items():
        _set(styles[name], points, chinese)
    margins = styles["Table"].element.find(f".//{qn('w:tblCellMar')}")
    margins.addprevious(parse_xml(RULES))
    for side in ("left", "right"):
        margins.find(qn(f"w:{side}")).set(qn("w:w"), "70")
    styles["Caption"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    styles["Figure"].paragraph_format.space_before = Pt(9)
    for table in document.tables:
        table.alignment = WD_TABLE_ALIGNMENT.CENTER
    for row in document.element.xpath("//w:tr"):
        row.get_or_add_trPr().insert(0, OxmlElement("w:cantSplit"))
    for empty in document.element.xpath("//w:tc/w:p[not(w:r)]"):
        empty.style = "Compact"
    document.save(file := io.BytesIO())
    return file.getvalue()


def _set(style: ParagraphStyle, points: float, chinese: str) -> None:
    style.font.size, style.font.italic, style.font.color.rgb = Pt(points), False, RGBColor(0, 0, 0)
    fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
    fonts.attrib.clear()  # the theme's would come first
    fonts.set(qn("w:eastAsia"), chinese)
    style.font.name = "Times New Roman"
