from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from ladder.ratings.models import Rating
from ladder.ratings.rebuild import rebuild, tally_errors


class Command(BaseCommand):
    help = "Count the tallies afresh from the matches, and fit every rating again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--check",
            action="store_true",
            help="Mend nothing: list the tallies that differ from the matches, and fail if any do.",
        )

    def handle(self, *args: Any, check: bool, **options: Any) -> None:
        if not check:
            rebuild()
            self.stdout.write(f"Ratings rebuilt from the matches: {Rating.objects.count()}.")
        elif errors := tally_errors():
            raise CommandError("\n".join([*errors, "Run this without --check to mend them."]))
        else:
            self.stdout.write("The tallies agree with the matches.")
