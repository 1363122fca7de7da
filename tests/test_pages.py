"""Reports in two browsers: on a phone and a desktop, in the dark, and on paper."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from browser import Chromium, Firefox
from lxml import html
from pages import run, text_of

from poise.reports.formats.figures import lettering

pytestmark = pytest.mark.long

LOOK = """(() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const paper = e => getComputedStyle(e).backgroundColor.endsWith(', 0)')
        ? paper(e.parentElement) : getComputedStyle(e).backgroundColor;
    const lettered = all('body *').filter(
        e => [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()));
    return {
        spare: innerWidth - Math.max(document.documentElement.scrollWidth,
            ...all('body *').map(e => e.getBoundingClientRect().right)),
        scrolled: all('body *').filter(e => getComputedStyle(e).overflowX != 'visible'
            && e.scrollWidth > e.clientWidth + 1).map(e => e.textContent.slice(0, 80)),
        smallest: Math.min(...lettered.map(e => parseFloat(getComputedStyle(e).fontSize))),
        colours: [...new Set(lettered.map(e => getComputedStyle(e).color + ' on ' + paper(e)))],
        background: paper(document.body),
        images: all('img').map(e => [e.closest('figure').id, e.width, e.naturalWidth]),
        links: all('a').map(e => e.href),
        ids: all('[id]').map(e => e.id),
    };
})()"""


@pytest.fixture(
    scope="module",
    params=[(kind, dark) for kind in (Chromium, Firefox) for dark in (False, True)],
    ids=lambda param: f"{param[0].__name__}-{'dark' if param[1] else 'light'}",
)
def browser(request):
    kind, dark = request.param
    with kind.started(dark) as started:
        started.dark = dark
        yield started


def luminance(colour):
    """As the Web Content Accessibility Guidelines define it."""
    levels = (int(level) / 255 for level in re.findall(r"\d+", colour)[:3])
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in levels)
    return sum(share * c for share, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("width", [390, 1440])
def test_all_of_a_page_can_be_read(browser, written, width):
    browser.open(written.page, width)
    seen, figures = browser.evaluate(LOOK), written.report.figures
    assert seen["scrolled"] == []
    assert round(seen["spare"], 2) >= 0
    assert seen["smallest"] >= 9
    assert {name for name, *_ in seen["images"]} >= figures.keys()
    for name, shown, natural in seen["images"]:
        if figure := figures.get(name):
            points = min(text.get_fontsize() for text in lettering(figure))
            assert points * shown / (72 * figure.get_figwidth()) >= 9
        else:
            assert 16 * shown / natural >= 9  # a film's letters
    assert (luminance(seen["background"]) < 0.1) == browser.dark
    for pair in seen["colours"]:
        darker, lighter = sorted(map(luminance, pair.split(" on ")))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5
    for link in map(urlsplit, seen["links"]):
        assert Path(url2pathname(link.path)).is_file()
        assert link.fragment in ("", *seen["ids"])


def test_a_printed_page_has_every_cell_within_its_margins(browser, study):
    browser.open(study.page, 1440)
    Path("page.pdf").write_bytes(browser.printed())
    words = re.findall(r'xMin="(.*?)".*?xMax="(.*?)"', run("pdftotext", "-bbox", "page.pdf", "-"))
    margin = 72 * 2 / 2.54
    assert margin - 2 < min(float(left) for left, _ in words)
    assert max(float(right) for _, right in words) < 595.3 - margin + 2
    printed = "".join(text_of("page.pdf").split())
    for row in html.parse(study.page).xpath("//tbody/tr[not(td[contains(@class, 'long')])]"):
        assert "".join(row.text_content().split()) in printed
    # Dark mode is for screens: on paper, the first page is black on white.
    run("pdftoppm", "-gray", "-r", 40, "-l", 1, "-singlefile", "page.pdf", "page")
    shades = sorted(Path("page.pgm").read_bytes()[20:])
    assert shades[len(shades) // 2] > 240 > 150 > shades[len(shades) // 500]


def test_each_figure_and_table_has_its_downloads(written):
    for figure in html.parse(written.page).xpath("//figure[@id]"):
        files = {Path(unquote(link)).name for link in figure.xpath(".//a[@download]/@href")}
        name, kind = figure.get("id"), figure.get("class")
        wanted = {"table": ["csv"], "film": ["gif"], "plot": ["svg", "png", "csv"]}[kind]
        assert files >= {f"{name}.{suffix}" for suffix in wanted} - {"forces.csv"}
