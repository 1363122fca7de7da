"""All that a user has chosen in a tab, and the link that holds it. None of it names a file."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from poise.api.registry import DEFAULT
from poise.errors import PoiseError
from poise.language import tr

MOST_BYTES = 64_000
OPENED = "opened"  # stands for a task that only the opened run has

Name = Annotated[str, Field(max_length=80)]
View = Literal["maze", "pendulum"]
Language = Literal["en", "zh"]
Preset = Literal["default", "textbook"]
Seed = Annotated[int, Field(ge=0, le=2**62)]


class Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)

    def but(self, **changes: object) -> Self:
        return self.model_validate(dict(self) | changes)


class MazeSetup(Checked):
    task: Name = "maze"
    map: str = ""  # in the place of the task's own
    algos: tuple[Name, ...] = Field(default=(DEFAULT,), min_length=1, max_length=2)
    preset: Preset = "textbook"
    seed: Seed = 0
    settings: dict[Name, JsonValue] = {}  # each learner takes those that it has


class MazeView(Checked):
    speed: int = Field(default=2, ge=0, le=6)
    all_values: bool = False


class PendulumSetup(Checked):
    task: Name = "cartpole"
    rig: dict[Name, JsonValue] = {}
    length: float = Field(default=1.0, ge=0.2, le=5)
    mass: float = Field(default=1.0, ge=0.2, le=10)
    algo: Name = DEFAULT
    preset: Preset = "default"
    strength: float = Field(default=1.0, ge=0.2, le=2)  # of a push, in the input's limit
    slow: bool = False


class Link(Checked):
    view: View = "maze"
    language: Language = "en"
    maze: MazeSetup = MazeSetup()
    maze_view: MazeView = MazeView()
    pendulum: PendulumSetup = PendulumSetup()

    def text(self) -> str:
        packed = zlib.compress(self.model_dump_json(exclude_defaults=True).encode())
        return urlsafe_b64encode(packed).decode().rstrip("=")

    @classmethod
    def read(cls, address: str) -> "Link":
        """The port before the # may be another lab's."""
        try:
            packed = urlsafe_b64decode(address.strip().rpartition("#")[2] + "==")
            return cls.model_validate_json(zlib.decompressobj().decompress(packed, MOST_BYTES))
        except (ValueError, zlib.error):
            raise PoiseError(tr("that is not a whole link from a Poise lab")) from None
