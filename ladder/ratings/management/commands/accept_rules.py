from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from engine import load_game
from engine.registry import offered_names
from ladder.ratings.rule_changes import accept_rules


class Command(BaseCommand):
    help = "Go on rating a game whose rules changed under the same number, with its old results."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game", choices=offered_names())

    def handle(self, *args: Any, game: str, **options: Any) -> None:
        accept_rules(load_game(game))
        self.stdout.write(f"The ladder of {game} goes on, and its old results still count.")
