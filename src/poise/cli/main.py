"""The entry point: the list of commands, and how the program ends."""

import codecs
import gc
import io
import logging
import sys
from collections.abc import Callable
from typing import NoReturn, cast

import typer

from poise.cli import identifying, inspection, learning, reporting, solving
from poise.errors import NO_MEMORY, PoiseError, one_line, users_line

app = typer.Typer(
    help="Table-based reinforcement learning and balance control. Try: poise train maze",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
COMMANDS: list[Callable[..., None]] = [
    *(learning.train, learning.resume, inspection.evaluate, inspection.watch, inspection.export),
    *(solving.solve, solving.generate, inspection.analyze, identifying.identify),
    *(reporting.report, reporting.study, reporting.sweep, inspection.lab, inspection.list_),
]
for command in COMMANDS:
    app.command(command.__name__.rstrip("_"))(command)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)  # looked up now: a progress bar replaces it


def execute(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    log = logging.getLogger("poise")
    log.handlers, log.level = [_Notices()], logging.INFO
    try:
        return app(arguments or ["--help"], "poise", standalone_mode=False) or 0
    except typer.TyperException as error:
        message = error.format_message()
        if message.startswith("No such option"):
            message = f"{message.rstrip('.')}. A setting is given as --set NAME=VALUE."
    except PoiseError as error:
        message = str(error)
    except MemoryError:
        message = NO_MEMORY
    except OSError as error:
        message = f"{error.filename or 'output'}: {error.strerror}"
    except Exception as error:
        if not (where := users_line(error)):
            raise
        message = f"{type(error).__name__}: {error}; {where}"
    print("error:", one_line(message), file=sys.stderr)
    return 2


def _as_utf_8(error: UnicodeError) -> tuple[bytes, int]:
    fault = cast(UnicodeEncodeError, error)
    return fault.object[fault.start : fault.end].encode(errors="replace"), fault.end


def main() -> NoReturn:
    # A pipe on Windows has a legacy code page. A name that it cannot spell goes out as UTF-8.
    codecs.register_error("as-utf-8", _as_utf_8)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="as-utf-8")
    gc.set_threshold(100_000)  # imports make many objects that last, and no garbage
    status = execute(sys.argv[1:])
    gc.freeze()  # spares a last collection, which takes longer than a small run
    sys.exit(status)
