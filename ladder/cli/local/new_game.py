"""`escalera new-game`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.game import check_name
from engine.games import BUILT_IN_NAMES
from ladder.cli.terminal import Unusable, command_line, say

_EXAMPLE = Path(__file__).with_name("example_game.py")


def new_game(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as tug-of-war.")],
    path: Annotated[
        Path, typer.Argument(metavar="[PATH]", help="A .py file, or a folder to put NAME.py in.")
    ] = Path(),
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
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("x", encoding="utf-8") as file:
        file.write(_EXAMPLE.read_text("utf-8").replace('name="example"', f'name="{name}"'))
    say(f"Wrote {target}, a game of dice to change into your own. Watch it, and check it:")
    say(f"    {command_line('play', str(target), 'search', 'random')}")
    say(f"    {command_line('check-game', str(target))}")
    say(f"For a ladder, set ESCALERA_GAMES={target} and run: {command_line('up')}")
