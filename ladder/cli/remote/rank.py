"""`escalera rank`."""

import json
from contextlib import closing
from typing import Annotated, Any

import typer

from ladder.cli import arguments
from ladder.cli.remote.client import Site, version_name
from ladder.cli.remote.credentials import current_login
from ladder.cli.terminal import say, say_table
from ladder.cli.words import figure_and_margin

_FIELDS = ("rank", "owner", "name", "version_number", "elo", "elo_high", "matches")


def rank(
    game: Annotated[
        str | None,
        typer.Argument(metavar="[GAME]", help="One of the site's games.", show_default="each"),
    ] = None,
    top: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many to show, besides your own bots.")
    ] = 20,
    as_json: arguments.AsJson = False,
) -> None:
    """Show a site's leaderboard."""
    address, token = current_login()
    with closing(Site(address, token)) as site:
        games = site.games(game and arguments.name_on_a_site(game))
        boards = {name: site.rows(f"games/{name}/leaderboard/", *_FIELDS) for name in games}
        me = site.owners() if token else []
    if as_json:
        say(json.dumps([{"game": name, **row} for name, rows in boards.items() for row in rows]))
        return
    if not games:
        say(f"{address} has no games.")
    for number, (name, about) in enumerate(games.items()):
        say("\n" * bool(number) + f"{about['title']}, at {address}")
        _say_board(boards[name], top, me)


def _say_board(rows: list[dict[str, Any]], top: int, me: list[str]) -> None:
    if not rows:
        say("No bot is on this ladder yet.")
        return
    shown = [row for place, row in enumerate(rows) if place < top or row["owner"] in me]
    lines = [
        (
            row["rank"] or "-",
            version_name(row),
            *figure_and_margin(row),
            row["matches"],
            "yours" if row["owner"] in me else "",
        )
        for row in shown
    ]
    heading = "score" if rows[0]["elo"] is None else "Elo"
    say_table(("", "bot", heading, "", "matches", ""), lines, text_column=1)
    if any(row["rank"] is None for row in shown):
        say("A bot marked - has not played enough for a rank.")
    if len(shown) < len(rows):
        say(f"{len(rows) - len(shown):,} more are shown with --top {len(rows)}.")
