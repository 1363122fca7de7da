"""From a file to text."""

import os

from poise.errors import PoiseError

MAX_TEXT_BYTES = 32 * 2**20
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]  # among all, short Chinese files are misread
PathLike = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise PoiseError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_TEXT_BYTES:
        raise PoiseError(f"cannot read {path}: the limit is {MAX_TEXT_BYTES // 2**20} MiB")
    return decoded(content, str(path))


def decoded(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # A map is mostly punctuation, which the usual threshold takes for a sign of garbled text.
    # Bytes are hardly ever valid UTF-8 by accident, so that beats any likelier language.
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=10)
    match = max(matches, key=lambda match: "utf_8" in match.could_be_from_charset, default=None)
    if match is None or "\0" in str(match):
        raise PoiseError(
            f"cannot read {name}: it is not text in UTF-8, UTF-16, GBK or Windows-1252"
        )
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
