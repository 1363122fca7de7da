"""One tab's whole state. It works only when it is ticked, so when the tab goes, its work stops."""

import re
from functools import cached_property

from pydantic import ValidationError

from poise.api.evaluation import chosen_seed
from poise.api.replaying import repeats
from poise.api.run import Run
from poise.errors import PoiseError
from poise.lab.maze.room import MazeRoom
from poise.lab.messages import Download, Message, Open, Show, Speak, parse
from poise.lab.pendulum.room import PendulumRoom
from poise.lab.setups import Language, Link, View
from poise.lab.shared import Opened
from poise.language import speaking, tr
from poise.settings import Json

Reply = Json | bytes


def opening(run: Run) -> Opened:
    """A stored run's best seed. One that the lab cannot show is refused here, before it serves."""
    run.require()
    best = run.only(chosen_seed(run))
    Session(Opened(best, False)).tick([], 0)
    return Opened(best, repeats(best))


class Session:
    def __init__(self, opened: Opened | None = None) -> None:
        self.view: View = "pendulum" if opened and opened.run.task.rig else "maze"
        self.language: Language = "en"
        self._opened = {self.view: opened}
        self._link, self._issued, self._due = Link(), set[str](), True

    @cached_property
    def maze(self) -> MazeRoom:
        return MazeRoom(self._opened.get("maze"), self._link)

    @cached_property
    def pendulum(self) -> PendulumRoom:
        return PendulumRoom(self._opened.get("pendulum"), self._link)

    @property
    def room(self) -> MazeRoom | PendulumRoom:
        return self.maze if self.view == "maze" else self.pendulum

    def attended(self) -> None:
        """A page has connected, which knows nothing, and holds no key down."""
        self._due = True
        if "pendulum" in vars(self):
            self.pendulum.hand = 0

    def tick(self, texts: list[str | None], elapsed: float) -> list[Reply]:
        """Whatever became of the messages, a frame follows, and says how many it has `heard`."""
        replies = []
        for text in texts:
            with speaking(self.language):
                try:
                    replies += self._handle(parse(text))
                except (PoiseError, ValidationError) as error:
                    replies.append({"notice": _explained(error), "refused": True})
        with speaking(self.language):
            if self.room.tick(elapsed) or texts or self._due:
                frame = {"view": self.view, "language": self.language, "heard": len(texts)}
                replies.append(frame | {"link": self._address()} | self.room.frame())
        self._due = False
        return replies

    def _handle(self, message: Message) -> list[Reply]:
        match message:
            case Show(view=view):
                getattr(self, view)
                self.view = view
                self.attended()
            case Speak(language=language):
                self.language = language
            case Open(do=do, link=link):
                if do == "open" or link not in self._issued:
                    self._open(Link.read(link))
            case Download(panel=panel):
                return _download(self.room.run(panel))
            case _:
                self.room.handle(message)
        return []

    def _open(self, link: Link) -> None:
        """All of it, or nothing."""
        pendulum = PendulumRoom(None, link)
        if "maze" in vars(self):
            self.maze.open(link)  # which can be undone
        else:
            self.maze = MazeRoom(None, link)
        if "pendulum" not in vars(self) or self.pendulum.setup != link.pendulum:
            self.pendulum = pendulum
        self.view, self.language = link.view, link.language

    def _address(self) -> str:
        """Empty while the view holds something that only this lab has."""
        link = self._link.but(view=self.view, language=self.language)
        for room in filter(None, map(vars(self).get, ("maze", "pendulum"))):
            link = link.but(**room.linked())
        text = link.text() if self.room.linked() else ""
        self._issued.add(text)
        return text


def _download(run: Run) -> list[Reply]:
    if run.finished:
        return [{"saveAs": "run.npz"}, run.to_bytes()]
    notice = tr(
        "This run is unfinished: it has made {steps:,} steps, and can be resumed.",
        steps=int(run.steps[0]),
    )
    return [{"saveAs": "unfinished-run.npz", "notice": notice}, run.to_bytes()]


def _explained(error: PoiseError | ValidationError) -> str:
    """A page has no command line, so any option that would mend it is left out."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        cause = f"{first['loc'][-1] if first['loc'] else 'message'}: {first['msg']}"[:200]
    else:
        cause = re.sub(r"[:,][^:,]* --\w.*", "", str(error))
    return tr("Not changed: {cause}.", cause=cause)
