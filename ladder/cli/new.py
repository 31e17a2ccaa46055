"""`escalera new`."""

from pathlib import Path
from typing import Annotated

import typer

from bots.house import HOUSE_BOTS, starter_source
from ladder.cli.arguments import GameName, read_game
from ladder.cli.terminal import Unusable, command_line, say


def new(
    game: GameName,
    path: Annotated[
        Path, typer.Argument(metavar="[PATH]", help="A .py file, or a folder to put bot.py in.")
    ] = Path("bot.py"),
) -> None:
    """Write a commented starter bot that already plays."""
    rules = read_game(game)
    target = path if path.suffix == ".py" or path.is_file() else path / "bot.py"
    if target.exists():
        raise Unusable(f"{target} is there already. Give another name, such as mine.py.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("x", encoding="utf-8") as file:
        file.write(starter_source(game))
    # Bare, a folder named like a house bot would mean the house bot.
    bot = f"./{path}" if str(path) in HOUSE_BOTS else str(path)
    say(f"Wrote {target}, a bot for {rules.title}. Watch it play, then measure it:")
    say(f"    {command_line('play', game, bot, 'random')}")
    say(f"    {command_line('compare', game, bot, 'greedy')}")
