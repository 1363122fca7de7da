"""Output that reads well in a terminal, a pipe, an editor's run window or a legacy code page."""

import json
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import isnan

from rich.console import Console

QUIET = 5.0  # seconds between lines of progress, where a bar cannot be redrawn
Report = Callable[[float | None, str], None]


def width() -> int:
    return Console().width if sys.stdout.isatty() else 100


def plain() -> bool:
    """Whether to keep to ASCII."""
    return Console().options.ascii_only


def notice(message: str) -> None:
    print(message, file=sys.stderr)


def show_json(data: object) -> None:
    """JSON has no -inf, so an illegal action's value is null."""
    print(json.dumps(json.loads(json.dumps(data), parse_constant=lambda _: None)))


def number(value: float | None, form: str) -> str:
    return "-" if value is None or isnan(value) else format(value, form)


def labelled(label: str, text: str, indent: int = 9) -> None:
    first, rest = label.ljust(indent), " " * indent
    wrapper = textwrap.TextWrapper(
        max(width() - 1, indent + 20), first, rest, break_long_words=False, break_on_hyphens=False
    )
    print(wrapper.fill(text))


def paragraphs(texts: Iterable[str]) -> None:
    for text in texts:
        labelled("", text, 0)
        print()


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Right-aligned columns. Nothing is ever cut short."""
    lines = [headings, *rows]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.rjust(wide) for cell, wide in zip(line, widths, strict=True)).rstrip())


@contextmanager
def progress(title: str) -> Iterator[Report]:
    """Yields a function that takes the share done, or None if that is unknown, and a remark."""
    console = Console(stderr=True)
    if console.is_interactive:
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

        columns = (
            title,
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            "{task.description}",
        )
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            job = bar.add_task("", total=None)
            yield lambda share, remark: bar.update(
                job, total=None if share is None else 1, completed=share, description=remark
            )
        return
    due = time.monotonic() + QUIET

    def report(share: float | None, remark: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + QUIET
            notice(f"{title}: {remark}" + ("" if share is None else f" ({share:.0%})"))

    yield report
