"""Every page's Python and its `poise` commands run, in order, in an empty folder."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SLOW = ("poise study pendulum",)  # tests/test_reports.py runs a smaller one


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, command):
    text, names = page.read_text(encoding="utf-8"), {"__name__": "page"}
    for target in re.findall(r"]\(([^)#]+)", text):
        assert (page.parent / target).exists()
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, names)
        for line in code.splitlines() if language == "sh" else ():
            if line.startswith("poise ") and not line.startswith(SLOW):
                line = re.sub(r"--delay 0.01(?= +# episode)|#.*", "", line)
                status, _, err = command(line.removeprefix("poise "))
                assert status == 0, err
