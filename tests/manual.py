"""Runs a page of the manual as its reader would, from top to bottom.

A block after a line that ends in "`name`:" is saved as that file. Other `python` and `sh` blocks
are run. An `output` block must be what the block before it printed, where ... stands for anything.
"""

import doctest
import re
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?:`([\w.-]+\.\w+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
INEXACT = "depend on your processor"  # a page that says so has its words checked, but no numbers
WHOLE_STUDY = re.compile(r"study pendulum(?!.*--learners)")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def play(text, command, capsys):
    """Yields what each `output` block shows, and what was printed."""
    shutil.copytree(ROOT / "examples", "examples")
    names, printed = {"__name__": "page"}, ""
    for file, language, code in BLOCK.findall(text):
        if language == "output":
            yield code, printed
        elif file:
            Path(file).write_text(code, encoding="utf-8")
        elif language == "python":
            capsys.readouterr()
            exec(code, names)
            printed = capsys.readouterr().out
        elif language == "sh":
            lines = re.findall(r"^poise (.*?) *(?:#.*)?$", code, re.MULTILINE)
            printed = "".join(_printed_by(line, command) for line in lines)


def _printed_by(line, command):
    status, out, err = command(WHOLE_STUDY.sub(r"\g<0> --seeds 1 --learners sarsa,lqr", line))
    assert status == 0, err
    return out


def agree(shown, printed, exactly):
    if not exactly:
        shown, printed = (re.sub(r"-?\d([\d,.]*\d)?(e-?\d+)?", "0", t) for t in (shown, printed))
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(shown, printed, flags)
