"""What a connected bot is told, and what anyone may read about it."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils import timezone

from engine.outcome import forfeits
from engine.registry import find_game
from ladder.connected import pairing
from ladder.connected.models import Series
from ladder.connected.services import seat_of, tables_of
from ladder.matches.packing import unpack_log
from ladder.ratings import placing
from ladder.roster.models import ConnectedBot
from ladder.tables import playing
from ladder.tables.models import OPEN, Status, Table, TableQuerySet
from ladder.tables.sight import verdict_on

Json = dict[str, Any]

SHORTEST_WAIT, LONGEST_WAIT, IDLE_WAIT = 0.03, 1.0, 4.0
SERIES_SHOWN = 5


def news(bot: ConnectedBot, *, rated: bool, begins: bool = True) -> Json:
    """All its matches in play, every time, so that a lost answer loses nothing."""
    in_play = tables_of(bot).filter(status=Status.PLAYING).order_by("changed")
    tables = list(in_play.all())
    if begins and pairing.begin_matches(bot, {table.kind for table in tables}, rated=rated):
        tables = list(in_play.all())
    turns = [turn for table in tables if (turn := _turn(table, bot))]
    return {"playing": tables, "turns": turns, "wait": 0 if turns else _wait(tables)}


def rating(bot: ConnectedBot) -> placing.Placed:
    game = find_game(bot.game)
    return placing.ratings_of(game, [bot])[0] if game else placing.Placed()


def ended(bot: ConnectedBot) -> TableQuerySet:
    return tables_of(bot).exclude(status__in=OPEN).order_by("-changed")


def result(table: Table, bot: ConnectedBot) -> Json:
    """Of a table that has ended."""
    own, game = seat_of(table, bot), find_game(table.game, table.rules)
    is_finished = table.status == Status.FINISHED
    gone = forfeits(game, unpack_log(table.record)["result"]) if game and is_finished else {}
    return {
        "table": table,
        "rivals": [str(seat) for seat in table.seats.all() if seat != own],
        "outcome": verdict_on(table, own).badge if is_finished else "closed",
        "forfeit": gone.get(own.number, ""),
    }


def challenges(bot: ConnectedBot) -> list[Json]:
    latest = Series.objects.filter(bot=bot).select_related("version__bot__owner").order_by("-pk")
    return [standing(series) for series in latest[:SERIES_SHOWN]]


def standing(series: Series) -> Json:
    """From the challenger's side."""
    finished = tables_of(series.bot).filter(pk__in=series.tables.all(), status=Status.FINISHED)
    leads, own_scores, its_scores = [], [], []
    for table in finished.defer("record"):
        its = seat_of(table, series.bot).number
        own = (its + 1) % len(table.places)  # as the lineup has them
        leads.append(table.places[its] - table.places[own])
        if table.scores:
            own_scores.append(table.scores[own] or 0)
            its_scores.append(table.scores[its] or 0)
    game = find_game(series.bot.game)
    by_score = game is not None and game.ranked_by == "score"
    return {
        "series": series,
        "played": len(leads),
        "wins": sum(lead > 0 for lead in leads),
        "draws": leads.count(0),
        "losses": sum(lead < 0 for lead in leads),
        "scores": [sum(own_scores), sum(its_scores)] if by_score else None,
    }


def _turn(table: Table, bot: ConnectedBot) -> Json | None:
    seat = seat_of(table, bot)
    if seat.number not in table.waiting_for:
        return None
    with playing.closing_if_unplayable(table.pk):
        referee = table.referee()
        turn = referee.turn(seat.number)
        return {
            "match": table.pk,
            "number": playing.moves_of(seat, referee),
            "seat": seat.number,
            "view": turn.view,
            "actions": turn.actions,
            "events": turn.events,
            "time_left": max(0, settings.CONNECTED_SECONDS - table.idle_seconds),
        }
    return None


def _wait(tables: Sequence[Table]) -> float:
    """No request waits on the site. A rival that has thought for long is looked at less often."""
    if not tables:
        return IDLE_WAIT
    quiet = (timezone.now() - tables[-1].changed).total_seconds()
    return round(min(max(quiet / 4, SHORTEST_WAIT), LONGEST_WAIT), 3)
