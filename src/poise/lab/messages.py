"""All that a page can ask for, with its bounds. No message names a path."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from poise.errors import PoiseError

MOST_BYTES = 64_000
MOST_EPISODES = 100_000


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Show(Message):
    do: Literal["show"]
    view: Literal["maze", "pendulum"]


class Act(Message):
    do: Literal["step", "restart", "reset", "download"]


class Draw(Message):
    """`edit` goes on learning in the changed maze, and `load` begins again."""

    do: Literal["edit", "load"]
    text: str


class Upload(Message):
    """A map file as it is on the disk, to begin again with."""

    do: Literal["upload"]
    content: Base64Bytes


class Choose(Message):
    do: Literal["choose"]
    algo: str = Field(max_length=40)
    step_size: float
    discount: float
    epsilon: float
    slip: float
    episodes: int = Field(ge=1, le=MOST_EPISODES)
    max_steps: int = Field(ge=1, le=10_000)
    anywhere: bool


class Pace(Message):
    do: Literal["pace"]
    speed: float | None = Field(ge=0, le=10_000)  # steps a second; None is flat out


class Train(Message):
    do: Literal["train"]
    algo: str = Field(max_length=40)
    preset: Literal["default", "textbook"]


class Force(Message):
    """A push on every cart, or the player's own drive: as a share of the limit."""

    do: Literal["push", "drive"]
    share: float = Field(ge=-3, le=3)


class Alter(Message):
    do: Literal["alter"]
    length: float = Field(ge=0.2, le=5)
    mass: float = Field(ge=0.2, le=10)
    slow: bool


_ANY: TypeAdapter[Message] = TypeAdapter(
    Annotated[
        Show | Act | Draw | Upload | Choose | Pace | Train | Force | Alter,
        Field(discriminator="do"),
    ]
)


def parse(text: str | None) -> Message:
    if text is None or len(text) > MOST_BYTES:
        raise PoiseError(f"a message is text of at most {MOST_BYTES:,} characters")
    try:
        message: Message = _ANY.validate_json(text)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise PoiseError(
            f"{error['loc'][-1] if error['loc'] else 'message'}: {error['msg']}"[:200]
        ) from None
    return message
