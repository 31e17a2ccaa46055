"""What keeps a ladder going: a fit after any change, by one process at a time, and more pairs.

The mathematics is imported on first use, since it is large and few processes need it.
"""

import hashlib
import time
from collections import defaultdict
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from engine import Game, load_game
from engine.registry import offered_games
from ladder.core.isolation import isolated
from ladder.ratings import history
from ladder.ratings.models import Ladder
from ladder.roster.models import Version

# A ladder of this many versions takes a while to fit, so its fits start this far apart.
LARGE = 200
PAUSE = timedelta(seconds=2)

Teams = dict[int, int | None]
"""Each active version with its owner's team, since results within a team do not count."""
_TEAM = "bot__owner__team"


def refit_is_due() -> bool:
    return bool(_games_to_refit())


def refit() -> None:
    """Bring the ratings up to date. It writes nothing unless results or the field have changed."""
    for game in _games_to_refit():
        with isolated(f"the fit of {game.name}"):
            if _claim(game.name):
                _refit(game, exactly=False)


def refit_now(game: str) -> None:
    """Wait for a fit in progress, then write every rating of a game, however little it moved."""
    while not _claim(game):
        time.sleep(0.05)
    _refit(load_game(game), exactly=True)


def top_up(room: int) -> int:
    """Queue up to `room` ladder pairs, fewer if they are long ones. Returns how many."""
    if room <= 0 or not (ladders := Ladder.objects.playing()):
        return 0
    from ladder.ratings import queueing

    return queueing.queue_pairs(ladders, room)


def _games_to_refit() -> list[Game]:
    """Those whose results or field have changed since their last fit, unless one is under way."""
    ladders = Ladder.objects.in_bulk()
    active: dict[str, Teams] = defaultdict(dict)
    for name, pk, team in Version.objects.active().values_list("bot__game", "id", _TEAM):
        active[name][pk] = team

    def is_due(game: Game) -> bool:
        ladder = ladders.get(game.name, Ladder())
        if ladder.fitted == _inputs(game, ladder, active[game.name]):
            return False
        return not ladder.lease_expires or Ladder.objects.filter(game=game.name).free().exists()

    return [game for game in offered_games() if is_due(game)]


def _inputs(game: Game, ladder: Ladder, active: Teams) -> str:
    """A digest of all that a fit depends on."""
    inputs = (
        ladder.changes,
        game.rules,
        settings.LADDER_REST_INTERVAL,
        settings.LUCK,
        sorted(active.items()),
    )
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def _claim(game: str) -> bool:
    """One fit of a game at a time, or an older one could overwrite a newer one."""
    Ladder.objects.get_or_create(game=game)
    return Ladder.objects.filter(game=game).take() is not None


def _refit(game: Game, *, exactly: bool) -> None:
    from ladder.ratings.fitting import fit_ladder  # which loads scipy

    now = timezone.now()
    # Read before the tallies, so that a result which lands meanwhile leads to another fit.
    ladder = Ladder.objects.get(game=game.name)
    teams = dict(Version.objects.active().filter(bot__game=game.name).values_list("id", _TEAM))
    summary = fit_ladder(game, now, exactly=exactly)
    Ladder.objects.filter(game=game.name).release(
        rest=PAUSE if summary.versions >= LARGE else None,
        rules=game.rules,
        fitted=_inputs(game, ladder, {pk: teams.get(pk) for pk in summary.active}),
        fitted_at=now,
        resting=summary.resting,
        scale_margin=summary.scale_margin,
        uses_luck=summary.uses_luck,
    )
    if ladder.fitted_at and ladder.fitted_at.date() != now.date():
        history.thin(game.name, now)
