"""The arguments that several commands share, and how they are read."""

import os
import re
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from bots.bundle import Bundle
from bots.house import HOUSE_BOTS, house_bundle
from bots.limits import Clock, Limits
from bots.uploads import BadUpload, UploadLimits, read_path
from engine import GAMES, Game, UnknownGame, load_game
from ladder.cli.terminal import Unusable, warn

_A_BOT = f"A .py file, a zip, a folder, or a house bot: {', '.join(HOUSE_BOTS)}."

GameName = Annotated[str, typer.Argument(metavar="GAME", help=f"{' or '.join(GAMES)}.")]
FirstBot = Annotated[str, typer.Argument(metavar="BOT", help=_A_BOT)]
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
DEFAULT_CLOCK = str(Clock())

Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class Entrant:
    """A bot as the command line named it. `path` is None for a house bot."""

    argument: str
    name: str
    bundle: Bundle
    path: Path | None = None


def read_game(name: str) -> Game:
    try:
        return load_game(name)
    except UnknownGame as error:
        raise Unusable(str(error)) from error


def read_entrant(game: Game, argument: str) -> Entrant:
    path = Path(argument)
    if argument in HOUSE_BOTS:
        if path.exists():
            warn(f"{argument} is the house bot. For your own, write ./{argument}")
        return Entrant(argument, argument, house_bundle(game.name, argument))
    if not argument or not path.exists():
        raise Unusable(
            f"There is no file or folder {argument!r}, and no house bot of that name. "
            f"The house bots are: {', '.join(HOUSE_BOTS)}."
        )
    return Entrant(argument, name_of(path), read_bundle(path), path)


def name_of(path: Path) -> str:
    return path.resolve().name if path.is_dir() else path.stem


def in_own_name(error: str, path: Path | None) -> str:
    """A lone file plays as bot.py, but its author knows it by the name that they gave it."""
    if path and path.suffix == ".py" and path.is_file():
        error = re.sub(r'(?m)(^|File ")bot\.py\b', lambda found: f"{found[1]}{path}", error)
    return error.rstrip()


def read_bundle(path: Path) -> Bundle:
    limits = UploadLimits(
        upload_mb=_setting("ESCALERA_UPLOAD_MB", UploadLimits.upload_mb),
        unpacked_mb=_setting("ESCALERA_UNPACKED_MB", UploadLimits.unpacked_mb),
        files=_setting("ESCALERA_UPLOAD_FILES", UploadLimits.files),
    )
    try:
        return read_path(path, limits)
    except BadUpload as error:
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


def _setting(name: str, default: Number) -> Number:
    try:
        value = type(default)(os.environ.get(name, "").strip() or default)
    except ValueError:
        value = -1
    if not 0 <= value < 2**31:
        kind = "whole number" if isinstance(default, int) else "number"
        raise Unusable(f"{name} must be a {kind}, such as {default}.")
    return value
