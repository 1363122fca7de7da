"""The language of a report or the lab, from gettext catalogues. Commands and errors are always in
English."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from poise.errors import missing_extra, unknown

LANGUAGES = {"en": "en", "zh": "zh-Hans"}  # with the tags that documents carry
LOCALES = Path(__file__).with_name("locale")
CHINESE = re.compile("[\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef]")
FIELD = re.compile(r"( ?)(\{(\w+)\})( ?)")
NUMBER = re.compile(r"(?<![\w.])[-+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?", re.ASCII)

_language = ContextVar("language", default="en")


def checked(language: object) -> str:
    """Also as a locale is written, such as zh_CN."""
    name = re.sub("[-_](cn|hans|us|gb)$", "", str(language).lower())
    if name not in LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    catalogue(name)
    return name


@cache
def catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    try:
        from babel.messages.pofile import read_po
    except ImportError:
        raise missing_extra(f"--language {language}", "thesis") from None
    with (LOCALES / language / "LC_MESSAGES" / "poise.po").open("rb") as file:
        return {str(each.id): str(each.string) for each in read_po(file) if each.id and each.string}


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _language.set(checked(language))
    try:
        yield
    finally:
        _language.reset(token)


def spoken() -> str:
    return _language.get()


def translator() -> str:
    """Who made the translation."""
    return "" if spoken() == "en" else tr("This report was translated by a language model.")


def tr(message: str, /, **values: object) -> str:
    """A message in the language that is being spoken, with its named fields filled in."""
    words = catalogue(spoken()).get(message, message)

    def spaced(found: re.Match[str]) -> str:
        """Chinese has spaces around a Latin name, and none around a Chinese one."""
        before, field, name, after = found.groups()
        text = str(values[name])
        return before * (not CHINESE.match(text)) + field + after * (not CHINESE.match(text[-1:]))

    if values and words != message:
        words = FIELD.sub(spaced, words)
    return words.format_map(values) if values else words


def phrase(text: str) -> str:
    """Words that were put together elsewhere, such as `push +5 N`. The catalogue has {} for
    each number."""
    shape = NUMBER.sub("{}", text)
    return text if (words := tr(shape)) == shape else words.format(*NUMBER.findall(text))


def paragraph(*sentences: str) -> str:
    """A Chinese full stop has its own space."""
    return " ".join(filter(None, sentences)).replace("。 ", "。")


def series(names: Iterable[str]) -> str:
    return tr(", ").join(names)


def joined(names: Iterable[str]) -> str:
    *others, last = names
    return tr("{first} and {last}", first=series(others), last=last) if others else last
