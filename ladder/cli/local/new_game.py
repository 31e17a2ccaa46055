"""`escalera new-game`."""

import re
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

import typer

from engine.game import check_name
from engine.games import BUILT_IN_NAMES
from ladder.cli.terminal import Unusable, command_line, say

Kind = Literal["pig", "tron", "dilemma", "liars-dice", "2048"]


def new_game(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as tug-of-war.")],
    path: Annotated[
        Path, typer.Argument(metavar="[PATH]", help="A .py file, or a folder to put NAME.py in.")
    ] = Path(),
    like: Annotated[
        Kind,
        typer.Option(
            metavar="KIND",
            help="pig (two seats and dice), tron (four that move at once), dilemma (ranked by "
            "score), liars-dice (secrets) or 2048 (one seat).",
        ),
    ] = "pig",
) -> None:
    """Write a small commented game that already plays."""
    try:
        check_name(name)
    except ValueError as error:
        raise Unusable(str(error)) from error
    if name in BUILT_IN_NAMES:
        raise Unusable(f"{name} comes with Escalera. Give your game another name.")
    target = path if path.suffix == ".py" or path.is_file() else path / f"{name}.py"
    if target.exists():
        raise Unusable(f"{target} is there already. Give another name or folder.")
    example = files("engine").joinpath(f"examples/{like}.py").read_text("utf-8")
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("x", encoding="utf-8") as file:
        file.write(re.sub(r'name="[\w-]+"', f'name="{name}"', example))
    say(f"Wrote {target}, a game to change into your own. Watch it, and check it:")
    bots = ["search", "random"] if like == "pig" else ["random"]
    say(f"    {command_line('play', str(target), *bots)}")
    say(f"    {command_line('check-game', str(target))}")
    say(f"For a ladder, set ESCALERA_GAMES={target} and run: {command_line('up')}")
