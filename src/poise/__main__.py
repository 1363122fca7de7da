"""The program. Ctrl-C ends it quietly at any time, even in an import that calls it an error."""

import os
import signal
import sys
from contextlib import suppress

INTERRUPTED = 130


def main() -> None:
    heard = []

    def interrupt(*_: object) -> None:
        heard.append(True)
        raise KeyboardInterrupt

    try:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        from poise.cli import main as command

        command.main()
    finally:
        if heard:  # leave at once, even if the compiler is still at work
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(INTERRUPTED)


if __name__ == "__main__":
    main()
