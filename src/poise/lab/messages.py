"""All that a page can ask for, with its bounds. No message names a path."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, Field, TypeAdapter

from poise.errors import PoiseError
from poise.lab.setups import MOST_BYTES, Checked, Language, Name, View


class Message(Checked):
    pass


class Show(Message):
    do: Literal["show"]
    view: View


class Speak(Message):
    do: Literal["speak"]
    language: Language


class Open(Message):
    """A page that has just connected `offers` the link in its address, which may be the tab's
    own from a moment ago."""

    do: Literal["open", "offer"]
    link: str


class Act(Message):
    do: Literal["run", "pause", "step", "restart", "undo", "train", "reset"]


class Download(Message):
    do: Literal["download"]
    panel: int = Field(0, ge=0, le=1)


class Choose(Message):
    """One control's new value."""

    do: Literal["choose"]
    name: Name
    value: bool | int | float | Name


class Paint(Message):
    """All the messages of one stroke are undone together."""

    do: Literal["paint"]
    symbol: Literal["#", ".", "S", "G", "x", "U"]
    cells: list[tuple[int, int]] = Field(max_length=4096)
    stroke: float


class Upload(Message):
    """A map file as it is on the disk."""

    do: Literal["upload"]
    content: Base64Bytes


class Force(Message):
    """A push on every cart, or the player's own drive."""

    do: Literal["push", "drive"]
    direction: Literal[-1, 0, 1]


_ANY: TypeAdapter[Message] = TypeAdapter(
    Annotated[
        Show | Speak | Open | Act | Download | Choose | Paint | Upload | Force,
        Field(discriminator="do"),
    ]
)


def parse(text: str | None) -> Message:
    if text is None or len(text) > MOST_BYTES:
        raise PoiseError(f"a message is text of at most {MOST_BYTES:,} characters")
    return _ANY.validate_json(text)
