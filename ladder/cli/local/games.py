"""`escalera games`."""

import typer

from engine.registry import game_problems, offered_games
from engine.telling import counted
from ladder.cli.terminal import Failure, say, warn


def games() -> None:
    """List the games that this install has.

    ESCALERA_GAMES chooses them: names, paths and openspiel:NAME, with commas between.
    """
    width = max((len(game.name) for game in offered_games()), default=0)
    for game in offered_games():
        moves = ", moving at once" if game.at_once else ""
        shape = f"{counted(game.seats, 'seat')}{moves}, ranked by {game.ranked_by}"
        say(f"{game.name:{width}}  rules {game.rules}  {game.summary} ({shape})")
        if game.origin.source != game.name:
            say(f"{'':{width}}  from {game.origin.source}")
    for problem in game_problems():
        warn(problem)
    if game_problems():
        raise typer.Exit(Failure.status)
