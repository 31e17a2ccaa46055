"""The arguments that several commands share, and how they are read."""

import os
import re
import secrets
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from bots.limits import Clock, Limits
from bots.named import BadBot, NamedBot, bot_at, find_bot
from bots.uploads import UploadLimits
from engine import Game, apart, open_game
from ladder.cli.terminal import Unusable, warn

HUMAN = "human"
A_BOT = (
    "A .py file, a notebook, a .wasm file, a zip, a folder, or a house bot such as random. "
    "bot.py@NAME=VALUE replaces one of its constants."
)
DEFAULT_CLOCK = str(Clock())

GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="A name from `escalera games`, the path of a game, or openspiel:NAME."
    ),
]
FirstBot = Annotated[str, typer.Argument(metavar="BOT", help=A_BOT)]
SecondBot = Annotated[str, typer.Argument(metavar="BOT", help="Its opponent, given likewise.")]
ClockText = Annotated[
    str,
    typer.Option(
        metavar="BANK+GAIN",
        envvar="ESCALERA_CLOCK",
        help="Seconds in the bank, and seconds gained before each decision.",
    ),
]
Unconfined = Annotated[
    bool, typer.Option("--unconfined", help="Play with no sandbox. Only for code that you trust.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of words.")]
Raw = Annotated[bool, typer.Option("--raw", help="Leave the luck of the dice in the figures.")]
Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Matches at a time.", show_default="one a core"),
]
RunSeed = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Play the same dice as another run.")
]

Number = TypeVar("Number", int, float)


def read_game(source: str) -> Game:
    apart.try_loading(source)
    return open_game(source)


def name_on_a_site(source: str) -> str:
    """What a site calls a GAME. A plain name is taken as it is: only the site needs that game."""
    return source if re.fullmatch(r"[\w-]+", source) else read_game(source).name


def is_human(argument: str) -> bool:
    return argument == HUMAN and not Path(HUMAN).exists()


def read_bot(game: Game, argument: str) -> NamedBot:
    if is_human(argument):
        raise Unusable("A person can take a seat only in `escalera play`.")
    try:
        return find_bot(game.name, argument, _upload_limits())
    except BadBot as error:
        raise Unusable(str(error)) from error


def read_bots(game: Game, arguments: Sequence[str]) -> list[NamedBot]:
    """The bots of a run. Their notices go to standard error, once each."""
    bots = [read_bot(game, argument) for argument in arguments]
    for source, notice in dict.fromkeys((bot.source, line) for bot in bots for line in bot.notices):
        warn(f"Notice for {source}: {notice}")
    return bots


def read_own_bot(argument: str) -> NamedBot:
    """A BOT that is a path, whatever it is called."""
    try:
        return bot_at(argument, _upload_limits())
    except BadBot as error:
        raise Unusable(str(error)) from error


def read_limits(clock: str) -> Limits:
    """The limits of a match, from the same variables as a site's."""
    try:
        return Limits(
            Clock.parse(clock, load=_setting("ESCALERA_LOAD_SECONDS", Clock.load)),
            memory_mb=_setting("ESCALERA_MEMORY_MB", Limits.memory_mb),
            output_kb=_setting("ESCALERA_OUTPUT_KB", Limits.output_kb),
        )
    except ValueError as error:
        raise Unusable(str(error)) from error


def read_seed(seed: str | None) -> str:
    return secrets.token_hex(8) if seed is None else seed


def usable_cores() -> int:
    """How many matches this machine can play at once."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _upload_limits() -> UploadLimits:
    return UploadLimits(
        upload_mb=_setting("ESCALERA_UPLOAD_MB", UploadLimits.upload_mb),
        unpacked_mb=_setting("ESCALERA_UNPACKED_MB", UploadLimits.unpacked_mb),
        files=_setting("ESCALERA_UPLOAD_FILES", UploadLimits.files),
    )


def _setting(name: str, default: Number) -> Number:
    try:
        value = type(default)(os.environ.get(name, "").strip() or default)
    except ValueError:
        value = -1
    if not 0 <= value < 2**31:
        kind = "whole number" if isinstance(default, int) else "number"
        raise Unusable(f"{name} must be a {kind}, such as {default}.")
    return value
