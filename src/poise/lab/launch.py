"""`open_lab`, which needs its extra only when it is called."""

from typing import TYPE_CHECKING

from poise.api.loading import as_run
from poise.api.run import Run
from poise.errors import missing_extra
from poise.files.reading import PathLike

if TYPE_CHECKING:
    from poise.lab.server import Lab


def open_lab(
    run: Run | PathLike | None = None, *, port: int | None = None, browser: bool = True
) -> "Lab":
    """Serve the lab on this machine, until Ctrl-C. A run opens with its best seed.

    In a notebook it returns at once, and the lab goes on until its `stop()`.
    """
    try:
        from poise.lab.server import serve
    except ModuleNotFoundError:
        raise missing_extra("the lab", "lab") from None
    return serve(None if run is None else as_run(run), port, browser)
