"""Reading a report's files, as its reader would."""

import csv
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

AWKWARD = "=1+1 a_b & 50% #1 " + (r"\x {y} <b>" if os.name != "nt" else "{y}")  # a file's name
NUMBER = r"(?<![\w.^])[-+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?"


def sheet(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def rows(path):
    headings, *body = sheet(path)
    return [dict(zip(headings, row, strict=True)) for row in body]


def numbers_in(text):
    return re.findall(NUMBER, text.replace("\N{MINUS SIGN}", "-"))


def rounds_to(value, shown):
    """Within half of the last digit that is shown."""
    digits, _, power = shown.replace(",", "").partition("e")
    last = int(power or 0) - len(digits.partition(".")[2])
    return abs(value - float(shown.replace(",", ""))) <= 0.5001 * 10.0**last


def run(program, *arguments, folder=None):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    line = [program, *map(str, arguments)]
    done = subprocess.run(line, cwd=folder, capture_output=True, timeout=300)
    said = done.stdout.decode(errors="replace")
    assert done.returncode == 0, said[-2000:]
    return said


def text_of(pdf):
    return run("pdftotext", "-raw", pdf, "-")


def compiled(tex):
    run("xelatex", "-interaction=nonstopmode", "-halt-on-error", tex.name, folder=tex.parent)
    log = tex.with_suffix(".log").read_text(errors="replace")
    assert "Missing character" not in log
    assert all(float(points) < 3 for points in re.findall(r"Overfull \\hbox \(([\d.]+)pt", log))
    return text_of(tex.with_suffix(".pdf"))


def converted(word):
    profile = f"-env:UserInstallation={Path('office').resolve().as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", "pdf", word)
    return text_of(f"pdf/{word.stem}.pdf")
