"""The manual's examples run and print what it shows, and its reference is today's."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from manual import INEXACT, PAGES, ROOT, agree, name_of, play

import poise

REFERENCE = runpy.run_path(str(ROOT / "docs/reference/write.py"))["PAGES"]


@pytest.mark.long
@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_page(page, command, capsys):
    text = page.read_text(encoding="utf-8")
    for shown, printed in play(text, command, capsys):
        assert agree(shown, printed, exactly=INEXACT not in " ".join(text.split())), printed
    for picture in re.findall(r"]\(([./]*images/[^)]+)\)", text):
        made = Path(Path(picture).name)
        assert made.exists() or made.name == "lab.png", "an example makes each picture"
        if made.exists() and os.environ.get("POISE_REDRAW"):
            shutil.copy(made, page.parent / picture)


def test_a_wrong_output_is_noticed():
    assert agree("6 steps ...\n", "6  steps\nin 0.1 s\n", exactly=True)
    assert not agree("6 steps\n", "7 steps\n", exactly=True)
    assert agree("falls by 1.5 m\n", "falls by -0.25 m\n", exactly=False)
    assert not agree("stands\n", "falls\n", exactly=False)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_each_link_leads_somewhere(page):
    for target in re.findall(r"]\(([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


@pytest.mark.parametrize("name", REFERENCE)
def test_the_reference_is_up_to_date(name):
    stored = (ROOT / "docs/reference" / name).read_text(encoding="utf-8")
    assert stored == REFERENCE[name](), "run: python docs/reference/write.py"


def test_the_reference_explains_every_public_name():
    text = (ROOT / "docs/reference/python.md").read_text(encoding="utf-8")
    for name in poise.__all__:
        assert re.search(rf"^### {name}\n\n(```.*?```\n\n)?[^#`\n|]", text, re.M | re.S), name


@pytest.mark.long
def test_the_site_builds_with_no_broken_link_and_asks_nothing_of_the_network():
    pytest.importorskip("sphinx")
    line = [sys.executable, "-m", "sphinx", "-q", "-W", ROOT / "docs", "site"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    pages = list(Path("site").rglob("*.html"))
    assert len(pages) >= len(PAGES)
    for page in pages:
        assert not re.search(r'<(script|link|img)[^>]*"(https?:)?//', page.read_text("utf-8"))
