"""Reports in Word and LaTeX, and in Chinese."""

import ast
import io
import re
import sys
import warnings
from pathlib import Path
from string import Formatter
from zipfile import ZipFile

import docx
import pytest
from babel.messages.pofile import read_po
from lxml import html
from matplotlib.text import Text as Lettering
from pages import AWKWARD, compiled, converted, rows
from PIL import Image

import poise
from poise import language
from poise.drawing import fonts
from poise.reports.document import Algorithm, Formula, Plot, Report, Table, Text

pytestmark = pytest.mark.long

SOURCE = Path(poise.__file__).parent
PO = SOURCE / "locale/zh/LC_MESSAGES/poise.po"
# Names of methods, formats and units, and the settings' own values, stay as they are.
LATIN = {"Poise", "diag", "rad", "rod", "exp", "max", "sin", "cos", "Sutton", "Barto", "sat"}


def english_in(text):
    text = re.sub(r"\S*[=_:]\S*|\$.*?\$", " ", text)
    return {word for word in re.findall("[A-Za-z]{3,}", text) if not word.isupper()} - LATIN


def words_of(report):
    yield from (report.title, report.subtitle)
    yield from (item.text for item in report.items(Text))
    for box in report.items(Algorithm):
        yield from box.lines
    for table in report.items(Table):
        cells = (c for row in table.rows for c in row[table.name == "rig" :] if isinstance(c, str))
        yield from (table.caption, *table.headings, *cells)
    for plot in report.items(Plot):
        yield from (plot.caption, *(text.get_text() for text in plot.figure.findobj(Lettering)))


@pytest.fixture(scope="module")
def chinese(tmp_path_factory):
    folder = tmp_path_factory.mktemp("论文")
    options = {"learners": ["q-learning", "lspi", "textbook", "pid"], "seeds": 2, "angles": [5]}
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        return folder, poise.study("pendulum", out=folder, to="docx,tex", language="zh", **options)


def test_a_chinese_study_has_no_english_and_says_who_translated_it(chinese, study):
    folder, report = chinese
    assert set().union(*map(english_in, words_of(report))) == set()
    page = html.parse(folder / "report.html")
    assert page.getroot().get("lang") == "zh-Hans"
    assert not english_in(" ".join(page.xpath("//h2/text() | //@data-label | //@alt")))
    assert "语言模型翻译" in report.subtitle
    assert "translated" not in study.report.subtitle
    assert rows(folder / "data/summary.csv")[0]["控制器"] == "Q 学习"
    assert (folder / "data/summary.csv").read_bytes().startswith(b"\xef\xbb\xbf")  # for Excel
    assert report.said("Conclusion")[0].startswith("Q 学习、LSPI 和 PID 通过")


def test_its_latex_compiles_with_every_glyph(chinese):
    folder, report = chinese
    text = "".join(compiled(folder / "report.tex").split())
    assert f"图{len(report.figures)}." in text
    assert f"表{len(report.items(Table))}." in text
    assert "能控性矩阵的秩为4" in text


def test_its_word_file_has_native_equations_tables_and_numbered_captions(chinese):
    folder, report = chinese
    document = docx.Document(folder / "report.docx")
    xml = document.element.xml
    assert xml.count("<m:oMathPara>") == len(report.items(Formula))
    assert xml.count("SEQ Figure") == len(document.inline_shapes) == len(report.figures)
    assert xml.count("SEQ Table") == len(report.items(Table))
    assert [cell.text for cell in document.tables[0].rows[1].cells][:3] == ["Q 学习", "2", "2"]
    with ZipFile(folder / "report.docx") as archive:
        images = [archive.read(name) for name in archive.namelist() if name.endswith(".png")]
    widest = max(shape.width.inches for shape in document.inline_shapes)
    assert min(Image.open(io.BytesIO(image)).width for image in images) / widest >= 300
    text = converted(folder / "report.docx")
    assert "倒立摆的平衡控制" in text
    assert "\N{INVERTED QUESTION MARK}" not in text  # LibreOffice's mark in a broken formula


@pytest.mark.parametrize("plant", ["rotary", "double", "swingup"])
def test_the_other_plants_are_translated_too(plant):
    real = {"delay": 0.001, "motor_lag": 0.001, "encoder_counts": 10**6, "angle_offset": 0.001}
    learner = "energy" if plant == "swingup" else "lqr"
    report = poise.study("pendulum", plant=plant, learners=[learner], language="zh_CN", **real)
    assert set().union(*map(english_in, words_of(report))) <= {"delay"}


def test_other_reports_are_translated_too(command):
    poise.train("maze", preset="textbook", episodes=2, checkpoints=2, seeds=5, out="甲.npz")
    poise.train("maze", seeds=5, out="乙.npz")
    plan = {"task": "maze", "seeds": 5, "grid": {"step_size": [0.5, 1], "step_cost": [0, 1]}}
    for report in (
        poise.report("甲.npz", "乙.npz", language="zh"),
        poise.sweep(plan, language="zh").report,
        poise.study("textbook", only="3.5,4.3,6.6", seeds=8, jobs=1, language="zh"),
    ):
        assert set().union(*map(english_in, words_of(report))) <= {"textbook"}
    status, out, _ = command("report 甲.npz 乙.npz --language zh --to tex --out 报告.html")
    assert (status, "就回报而言" in out, "报告.tex" in out) == (0, True, True)
    assert "In return" in command("report 甲.npz 乙.npz").out


def test_a_runs_name_is_text_in_every_format(mazes):
    assert html.parse(mazes.page).xpath("//td")[0].text == AWKWARD
    assert rows(mazes.folder / "data/summary.csv")[0]["run"] == f"'{AWKWARD}"  # so it is no formula
    document = docx.Document(mazes.page.with_suffix(".docx"))
    assert document.tables[0].cell(1, 0).text == AWKWARD
    assert any(AWKWARD in paragraph.text for paragraph in document.paragraphs)
    text = "".join(compiled(mazes.page.with_suffix(".tex")).split())
    assert f"Valuesandpolicy:{AWKWARD.replace(' ', '')},bestseed" in text
    assert "Valuesandpolicy:迷宫" in text
    assert mazes.report.figures["greedy-returns"].axes[0].get_title() == AWKWARD


def test_no_text_acts_as_markup():
    words = r"$x$ \input{secret} ^^5c ~ -- `` *a* [b](c) " + "\x07 a_" * 2 + "_%" * 20
    table = Table("table", ["[1]", "*"], [[words, 1], ["[2mm]", 2]], words)
    Report(words, words, {words: [Text(words), table]}).write("page.html", to="docx,tex")
    shown = words.replace("\x07", "?")
    assert shown in [paragraph.text for paragraph in docx.Document("page.docx").paragraphs]
    assert (
        "".join(compiled(Path("page.tex").resolve()).split()).count(r"$x$\input{secret}^^5c~--")
        == 6
    )


def test_a_chinese_name_in_an_english_report_is_drawn(balanced):
    balanced.only(0).save("倒立摆.npz")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        report = poise.report("倒立摆.npz")
        report.figures["poles"].suptitle("极点")
        report.sections = {name: report.sections[name] for name in ("Analysis", "Robustness")}
        report.write("page.html")
    from poise.drawing.pixels import font

    assert font("倒").getmask("倒").size != font("A").getmask("倒").size  # which is a box


@pytest.mark.parametrize(
    ("option", "package"),
    [("--to docx", "docx"), ("--to tex", "pypandoc"), ("--language zh", "babel.messages.pofile")],
)
def test_a_missing_extra_is_named_before_any_work(command, monkeypatch, option, package):
    monkeypatch.setitem(sys.modules, package, None)
    language.catalogue.cache_clear()
    status, out, err = command(f"study pendulum {option}")
    assert (status, out, list(Path().iterdir())) == (2, "", [])
    assert f"{option} needs the extra 'thesis'" in " ".join(err.split())


def test_a_missing_font_is_named(monkeypatch, caplog):
    monkeypatch.setattr(fonts, "chinese_font", lambda: None)
    assert fonts.font_for("pole") is None
    assert not caplog.text
    assert fonts.font_for("摆") is None
    assert "needs the extra 'thesis'" in caplog.text


def test_the_catalogue_has_each_message_with_its_fields_and_no_others():
    with PO.open("rb") as file:
        catalogue = {message.id: message.string for message in read_po(file) if message.id}
    nodes = [n for path in SOURCE.rglob("*.py") for n in ast.walk(ast.parse(path.read_bytes()))]
    calls = (
        n.args[0] for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") == "tr"
    )
    assert {call.value for call in calls if isinstance(call, ast.Constant)} <= catalogue.keys()
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    pages = [path.read_text("utf-8") for path in SOURCE.glob("lab/page/*") if path.stem != "words"]
    marked = re.findall(r'\bt\("(.*?)"\)|data-t[^>]*>([^<]+)<|data-label="(.*?)"', "".join(pages))
    assert len(marked) > 40
    assert set(map("".join, marked)) <= catalogue.keys()
    source = " ".join([*texts, *pages, "Figure Table Textbook"]).lower()

    def fields(text):
        named = sorted(
            (name, form) for _, name, form, _ in Formatter().parse(text) if name is not None
        )
        return named, sorted(re.findall(r"\$.*?\$", text))

    for message, translation in catalogue.items():
        assert fields(message) == fields(translation), message
        assert all(word in source for word in re.findall("[a-z]{3,}", message.lower())), message
