"""Why a version loses: the sum of the analyses of its latest matches."""

from dataclasses import dataclass

from bots.analyst import Habits
from ladder.analysis import services
from ladder.analysis.models import Review
from ladder.matches.listing import MatchFilter
from ladder.matches.logs import log_of
from ladder.matches.models import Match, Status
from ladder.matches.packing import unpack
from ladder.roster.models import Version

MATCHES_REVIEWED = 40


@dataclass(frozen=True)
class Findings:
    habits: Habits
    waiting: int
    """The matches that have yet to be analysed."""
    before: int | None
    """Asking again with this gives the same matches, whatever has been played since."""


def findings_on(version: Version, *, asker: str, before: int | None = None) -> Findings:
    """What is known so far. Asks for the analyses that are missing."""
    latest = MatchFilter(version=version.pk, status=Status.FINISHED)
    ids = [match.pk for match in latest.page(size=MATCHES_REVIEWED, before=before).matches]
    logs = {
        match: log
        for match in Match.objects.with_logs().filter(pk__in=ids).with_players()
        if (log := log_of(match)) and services.can_analyse(log["game"], log["rules"])
    }
    reviews = services.reviews_of({str(match): log for match, log in logs.items()})
    if missing := {str(match): log for match, log in logs.items() if str(match) not in reviews}:
        services.ask(missing, asker=asker)
    habits, waiting = Habits(), 0
    for match, log in logs.items():
        review = reviews.get(str(match))
        if review is None or review.status == Review.Status.WAITING:
            waiting += 1
        elif review.status == Review.Status.DONE:
            seat = [player.version_id for player in match.players].index(version.pk)
            habits.add(match.pk, log, unpack(review.data), seat)
    return Findings(habits, waiting, ids[0] + 1 if ids else None)
