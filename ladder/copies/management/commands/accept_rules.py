from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from engine import Game
from engine.registry import listed_games
from ladder.copies.services import accept_rules


class Command(BaseCommand):
    help = "Go on rating a game whose rules changed under the same number, with its old results."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game", choices=[*_listed()])

    def handle(self, *args: Any, game: str, **options: Any) -> None:
        accept_rules(_listed()[game])
        self.stdout.write(
            f"Restart the site. It then plays {game} as its file is now, and old results still"
            " count. Old replays that those rules forbid no longer open."
        )


def _listed() -> dict[str, Game]:
    return {versions[0].name: versions[0] for versions in listed_games()}
