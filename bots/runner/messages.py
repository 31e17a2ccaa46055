"""What the referee and a bot's process say to each other: one line of JSON a message.

referee: Restrictions  process: an empty line, once it is confined
referee: Load          process: an empty line as the bot's code begins; then null, or a Failure
referee: Ask           process: an action, or a Failure
                       process: the number of one of its decisions, to which the referee
                                answers with the view of that decision

A process for WebAssembly may be told this in place of Load, and then ends:

referee: Compile       process: an empty line as it begins; then a number and so many bytes of
                                machine code, or a Failure
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, json

from engine.referee import chosen_action
from engine.state import is_step
from engine.turn import Event, View

READY = b"\n"
LONGEST_REPLY = 64 * 1024


class Restrictions(Struct):
    """What a process must know to confine itself."""

    folder: str
    memory_mb: int
    processor_seconds: int


class Compile(Struct, tag=True):
    entry: str


class Load(Struct, tag=True):
    """`lists_some` is for a game with `accepts`, in which only the referee can judge an answer."""

    game: str
    rules: int
    seat: int
    entry: str
    seed: int
    memory_mb: int = 0
    lists_some: bool = False


class Ask(Struct, array_like=True):
    """`view` is sent unasked to a bot that has asked for one before, or cannot ask."""

    actions: list[str]
    events: list[Event]
    time_left: float
    view: View | None


class Failure(Struct):
    reason: Literal["illegal", "timeout", "crash", "memory"]
    error: str


Reply = str | int | Failure | None

RESTRICTIONS = json.Decoder(Restrictions)
LOAD = json.Decoder(Load)
LOAD_OR_COMPILE: json.Decoder[Load | Compile] = json.Decoder(Load | Compile)
ASK = json.Decoder(Ask)
VIEW: json.Decoder[View] = json.Decoder(View)
REPLY: json.Decoder[Reply] = json.Decoder(Reply)


def action_to_send(answer: object, actions: Sequence[str], *, lists_some: bool) -> str | None:
    """None for an answer that is certain to be illegal."""
    if lists_some and isinstance(answer, str) and is_step(text := str.__str__(answer)):
        return text
    return chosen_action(answer, actions)


def line(message: object) -> bytes:
    return json.encode(message) + b"\n"
