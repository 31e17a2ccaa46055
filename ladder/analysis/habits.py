"""Why a version loses: the sum of the analyses of its latest matches."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from bots.analyst import Habits
from bots.analyst.habits import Habit
from engine import Game, load_game
from engine.log import Log
from ladder.analysis import services
from ladder.analysis.models import Review
from ladder.matches.listing import MatchFilter
from ladder.matches.logs import log_of
from ladder.matches.models import Match, Status
from ladder.matches.packing import unpack
from ladder.roster.models import Version
from ladder.viewer.data import Json, replay_data

MATCHES_REVIEWED = 40


@dataclass(frozen=True)
class Findings:
    game: Game
    habits: Habits
    """Empty until no match is waiting, since some of the matches would tell another story."""
    waiting: int
    failed: int
    before: int | None
    """Asking again with this gives the same matches, whatever has been played since."""

    @cached_property
    def costliest(self) -> list[Habit]:
        return self.habits.costliest()


def findings_on(version: Version, *, asker: str, before: int | None = None) -> Findings:
    """From the matches that were played by today's rules. Asks for analyses that are missing."""
    game = load_game(version.bot.game)
    latest = MatchFilter(version=version.pk, status=Status.FINISHED, rules=game.rules)
    ids = [match.pk for match in latest.page(size=MATCHES_REVIEWED, before=before).matches]
    logs = {
        match: log
        for match in Match.objects.with_logs().filter(pk__in=ids).with_players()
        if (log := log_of(match))
    }
    reviews = services.reviews_of({str(match): log for match, log in logs.items()})
    if missing := {str(match): log for match, log in logs.items() if str(match) not in reviews}:
        services.ask(missing, asker=asker)
    statuses = Counter(review.status for review in reviews.values())
    habits, waiting = Habits(), len(missing) + statuses[Review.Status.WAITING]
    for match, log in logs.items():
        if not waiting and (review := reviews[str(match)]).status == Review.Status.DONE:
            seat = [player.version_id for player in match.players].index(version.pk)
            habits.add(match.pk, log, unpack(review.data), seat)
    failed = statuses[Review.Status.FAILED]
    return Findings(game, habits, waiting, failed, ids[0] + 1 if ids else None)


def position_before(log: Log, step: int) -> Json:
    """A replay that ends on what the seat knew which took that step, counted from 1."""
    seat, so_far = log["steps"][step - 1]["actor"], log["steps"][: step - 1]
    log = log | {"steps": so_far, "result": None}
    shown = replay_data(log, seat=seat, start=len(so_far))
    # A seat that was not told of every step has fewer frames.
    return shown if shown["frames"] else replay_data(log, seat=seat)
