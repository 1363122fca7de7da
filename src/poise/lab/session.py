"""One tab. It works only when it is ticked, so when the tab goes, its work stops."""

from poise.api.evaluation import chosen_seed
from poise.api.run import Run
from poise.errors import PoiseError
from poise.lab.maze import MazeRoom, drawable
from poise.lab.messages import Act, Message, Show, parse
from poise.lab.pendulum import PendulumRoom
from poise.settings import Json

Room = MazeRoom | PendulumRoom
ROOMS: dict[str, type[Room]] = {"maze": MazeRoom, "pendulum": PendulumRoom}
Reply = Json | bytes


def opening(run: Run) -> tuple[str, Run]:
    """The view that a stored run opens in, and its best seed."""
    run.require()
    if (board := run.task.board) and board.text:
        drawable(board.layout)
    elif not run.task.rig:
        raise PoiseError(f"the lab shows mazes and pendulums, not {run.task.name}")
    return "pendulum" if run.task.rig else "maze", run.only(chosen_seed(run))


class Session:
    def __init__(self, view: str = "maze", run: Run | None = None) -> None:
        self.view, self._stored = view, {view: run}
        self._rooms: dict[str, Room] = {}

    @property
    def room(self) -> Room:
        if self.view not in self._rooms:
            stored = self._stored.get(self.view)
            self._rooms[self.view] = ROOMS[self.view](stored.only(0) if stored else None)
        return self._rooms[self.view]

    def tick(self, texts: list[str | None], elapsed: float) -> list[Reply]:
        replies = []
        for text in texts:
            try:
                replies += self._handle(parse(text))
            except PoiseError as error:
                replies.append({"error": str(error)})
        frame = self.room.tick(elapsed)
        return [*replies, frame] if frame else replies

    def _handle(self, message: Message) -> list[Reply]:
        match message:
            case Show(view=view):
                self.view = view
                self.room.changed = True
            case Act(do="download"):
                if self.room.run is None:
                    raise PoiseError("there is no run yet: train first")
                return [self.room.run.to_bytes()]
            case _:
                self.room.handle(message)
        return []
