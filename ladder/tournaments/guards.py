"""What the services check before they change a tournament."""

from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.tournaments.models import Tournament


def check_organiser(user: User, tournament: Tournament) -> None:
    if not tournament.is_run_by(user):
        raise Refused("Only this tournament's organiser, or staff, can do that.", code="forbidden")


def check_game(tournament: Tournament) -> None:
    if not tournament.game_is_offered:
        raise Refused(f"This site no longer offers {tournament.game_title}.", code="conflict")


def lock_open(tournament: Tournament) -> None:
    """The lock makes a last entry and the start wait for each other."""
    tournament.lock()
    check_open(tournament)


def check_open(tournament: Tournament) -> None:
    if tournament.status != Tournament.Status.OPEN:
        raise Refused(
            f"This tournament is {tournament.status}, so it is too late for that.", code="conflict"
        )
