"""Keeping a run, however its learning ends, and even if its place can no longer be written."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from poise.api.run import Run
from poise.engine.runfile import RUN_FILE
from poise.errors import PoiseError
from poise.files.reading import PathLike
from poise.files.writing import Guard, unused_name
from poise.signals import ending_like_ctrl_c, uninterrupted


class Keeper:
    """Checks a run's place when it is made, so before any learning. None is a new name."""

    def __init__(
        self, run: Run, out: PathLike | None, force: bool = False, config: PathLike | None = None
    ) -> None:
        self.run, self.force, self.out = run, force, None if out is None else Path(out)
        self.saved: Path | None = None
        place = self.out or unused_name(run.usual_name, RUN_FILE.suffix)
        Guard(force, (config, run.task.path)).target(place, RUN_FILE, run.process.memory.size)

    @property
    def elsewhere(self) -> bool:
        """Whether the run had to go to another place than was asked for."""
        return self.out not in (None, self.saved)

    @contextmanager
    def learning(self) -> Iterator[None]:
        """Save when the block ends: also if it is stopped, or its terminal or pipe is gone."""
        with ending_like_ctrl_c():
            try:
                yield
            except (KeyboardInterrupt, OSError, SystemExit):
                self._save()
                raise
            self._save()

    def _save(self) -> None:
        with uninterrupted():
            try:
                self.saved = self.run.save(self.out, force=self.force)
            except PoiseError as error:
                self.saved = self._rescued(error)
                logging.getLogger("poise").warning(f"{error}. The run is in {self.saved} instead.")

    def _rescued(self, error: PoiseError) -> Path:
        wanted = self.out or Path(self.run.usual_name)
        for folder in (wanted.parent, Path(), Path.home(), Path(tempfile.gettempdir())):
            with suppress(PoiseError):
                return self.run.save_new(folder / wanted.stem)
        raise error
