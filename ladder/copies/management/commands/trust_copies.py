from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from ladder.copies import services
from ladder.copies.models import has_key


class Command(BaseCommand):
    help = "Sign the copies of games that came from another site, or from before a change of key."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--yes", action="store_true", help="Trust them without being asked.")

    def handle(self, *args: Any, yes: bool, **options: Any) -> None:
        if not (copies := services.unsigned()):
            return
        if not has_key():
            self.stderr.write(
                "The copies of the games cannot be signed without the site's key. Set"
                " ESCALERA_SECRET_KEY, or run `escalera up` once. Then run:"
                " escalera manage trust_copies"
            )
            return
        self.stdout.write("This site's key did not sign these copies of games:")
        for copy in copies:
            self.stdout.write(f"  {copy.game!r}, rules {copy.rules}")
        self.stdout.write(
            "Old replays and open work need them. They are code, and would run with the site's"
            " rights, so trust them only if you trust all who could have written them."
        )
        if yes or _agrees():
            services.trust(copies)
            self.stdout.write("They are signed, and load at the next start.")
        else:
            self.stdout.write("They stay unused. To trust them: escalera manage trust_copies")


def _agrees() -> bool:
    try:
        return input("Trust them? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False
