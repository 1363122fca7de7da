"""The one kind of error that Poise raises on purpose."""

import linecache
import os
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from numbers import Real
from typing import Any

LONGEST = 500  # characters of a message
PACKAGE = os.path.dirname(__file__) + os.sep
NO_MEMORY = "there is not enough memory: use fewer seeds or a smaller table"


class PoiseError(ValueError):
    """Bad input, with a one-line message that names the cause."""

    def __init__(self, message: object) -> None:
        super().__init__(one_line(str(message)))


def one_line(message: str) -> str:
    """Without line breaks or control codes, and with the middle left out if it is very long."""
    if len(message) > LONGEST:
        message = f"{message[: LONGEST // 2]} ... {message[-LONGEST // 2 :]}"
    return "".join(c if c.isprintable() else "?" for c in " ".join(message.split()))


def users_line(error: BaseException) -> str:
    """Where in the user's own code an error arose, if Poise had called that."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [n for n, frame in enumerate(frames) if frame.filename.startswith(PACKAGE)]
    own = [f for f in frames[ours[0] if ours else 0 :] if is_users(f.filename)]
    return at_line(own[-1].filename, own[-1].lineno or 0) if own else ""


def at_line(file: str, number: int) -> str:
    code = linecache.getline(file, number).strip()
    return f"in {os.path.basename(file)}, line {number}" + (f": {code}" if code else "")


def is_users(file: str) -> bool:
    libraries = PACKAGE, os.path.dirname(os.__file__), "<frozen"
    return not (file.startswith(libraries) or "-packages" in file)


@contextmanager
def trying(what: str) -> Iterator[None]:
    """Around a first call of the user's own part: any error in it is bad input."""
    try:
        yield
    except PoiseError:
        raise
    except Exception as error:
        raise failure(what, error) from None


def failure(what: str, error: Exception) -> PoiseError:
    where = users_line(error)
    return PoiseError(
        f"{what} fails with {type(error).__name__}: {error}" + (where and f"; {where}")
    )


def unknown(kind: str, name: object, known: Iterable[str], hint: str = "") -> PoiseError:
    """The error for a name that is not among the known ones, with the nearest if it is near."""
    known = list(known)
    near = get_close_matches(str(name).lower(), known, n=1, cutoff=0.7)
    first = f"{str(name).lower().partition('_')[0]}_"
    if near and not near[0].startswith(first):  # track_length is nearest to trace_length
        near += [each for each in known if each.startswith(first)][:1]
    advice = (
        f"did you mean {' or '.join(near)}?" if near else hint or f"choose from {', '.join(known)}"
    )
    return PoiseError(f"unknown {kind} {name!r}: {advice}")


def whole_number(name: str, value: object, low: int, high: int) -> int:
    number: Any = value if isinstance(value, Real) and not isinstance(value, bool) else None
    if number is None or not low <= number <= high or number % 1:
        raise PoiseError(f"{name} cannot be {value}: it is a whole number from {low:,} to {high:,}")
    return int(number)


def yes_or_no(name: str, answer: object) -> bool:
    """Any text would pass for true, and a forgotten `return` for false."""
    if answer is None or isinstance(answer, str):
        raise PoiseError(f"{name} gave {answer!r}, and must give True or False")
    return bool(answer)


def missing_extra(what: str, extra: str) -> PoiseError:
    return PoiseError(
        f"{what} needs the extra '{extra}': in Poise's folder, pip install \".[{extra}]\""
    )
