"""Which files are those of a report that Poise wrote. Its page vouches for those beside it."""

import csv
import io
import re
from base64 import b64encode
from hashlib import sha256
from html import unescape
from pathlib import Path

from poise.files.writing import Kind, head

LISTED = (".docx", ".tex", ".pdf", ".mat")  # a page holds the digests of these


def _is_page(path: Path) -> bool:
    return b"default-src 'none'; img-src data:" in (top := head(path)) and (
        b"counter-reset: section figure table" in top
    )


PAGE = Kind("a report", ".html", _is_page)


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def beside(page: Path) -> dict[str, Kind]:
    """By suffix, the kinds of file that came with the page that is now at this path."""
    content = page.read_bytes() if page.is_file() and _is_page(page) else b""
    ids = re.findall(rb'<\w+ class="\w+" id="([^"]*)"', content)
    names = {unescape(name.decode()) for name in ids}

    def is_shown(path: Path) -> bool:
        return b"base64," + b64encode(path.read_bytes()) + b'"' in content

    def is_picture(path: Path) -> bool:
        return path.stem in names and b"Matplotlib" in head(path)

    def is_listed(path: Path) -> bool:
        """So a document that has been edited is the user's."""
        return digest(path.read_bytes()).encode() in content

    def is_data(path: Path) -> bool:
        text, again = path.read_bytes().decode("utf-8-sig"), io.StringIO()
        csv.writer(again).writerows(csv.reader(io.StringIO(text, newline="")))
        return path.stem in names and again.getvalue() == text

    tests = {".svg": is_shown, ".gif": is_shown, ".png": is_picture, ".csv": is_data}
    return {suffix: Kind("a figure or table", suffix, test) for suffix, test in tests.items()} | {
        suffix: Kind("an unedited file", suffix, is_listed) for suffix in LISTED
    }
