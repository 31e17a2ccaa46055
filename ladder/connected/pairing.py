"""Beginning a connected bot's matches. The site chooses the rivals, the seat and the seed."""

import random
from collections import Counter
from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from engine import Game
from engine.outcome import seating
from engine.registry import load_game, offered_names
from ladder.connected.models import Series
from ladder.connected.services import house, tables_of
from ladder.ratings import placing
from ladder.ratings.maths.elo import PIN_ELO, expected_score
from ladder.ratings.models import Ladder, Rating
from ladder.roster.models import ConnectedBot, Version
from ladder.tables import admission
from ladder.tables.models import Kind, Program, Table
from ladder.tables.services import open_between_bots

MATCHES_AN_HOUR = 300  # rated, for each bot
LEAST_WEIGHT = 0.02  # of a rival far from its strength. An equal one has 0.25.


def begin_matches(bot: ConnectedBot, playing: Collection[str], *, rated: bool) -> bool:
    """One of each kind at most, given the kinds that it is `playing`. Says whether any began."""
    challenged = Series.objects.filter(bot=bot).unfinished()
    is_challenged = Kind.CHALLENGE not in playing and challenged.exists()
    is_rated = rated and Kind.RATED not in playing and _may_be_rated(bot)
    if not ((is_challenged or is_rated) and bot.game in offered_names()):
        _queue(bot, waits=False)
        return False
    if not _has_room_for(bot):
        _queue(bot, waits=True)
        return False
    game, kind = load_game(bot.game), Kind.CHALLENGE if is_challenged else Kind.RATED
    with transaction.atomic():
        admission.lock_seating()  # a repeated request may be here too
        if tables_of(bot).open().filter(kind=kind).exists() or not _has_room_for(bot):
            return False
        _queue(bot, waits=False)
        if not is_challenged:
            return _begin_rated(game, bot)
        if series := challenged.first():
            lineup: list[Program] = [bot, series.version, *house(game)]
            series.tables.add(open_between_bots(game, seating(lineup, series.begun), kind))
            Series.objects.filter(pk=series.pk).update(begun=F("begun") + 1)
        return True


def _may_be_rated(bot: ConnectedBot) -> bool:
    ladder, hour_ago = Ladder.objects.of(bot.game), timezone.now() - timedelta(hours=1)
    lately = tables_of(bot).filter(kind=Kind.RATED, created__gt=hour_ago)
    return not ladder.paused and lately.count() < MATCHES_AN_HOUR


def _has_room_for(bot: ConnectedBot) -> bool:
    """Those that have waited longer go first."""
    ahead = ConnectedBot.objects.online().filter(queued__lt=bot.queued or timezone.now())
    taken = Table.objects.open().exclude(kind=Kind.FRIENDLY).count()
    return bool(taken + ahead.count() < settings.CONNECTED_MATCHES)


def _queue(bot: ConnectedBot, *, waits: bool) -> None:
    if waits != (bot.queued is not None):
        ConnectedBot.objects.filter(pk=bot.pk).update(queued=timezone.now() if waits else None)


def _begin_rated(game: Game, bot: ConnectedBot) -> bool:
    lineup: list[Program] = [bot, *_rivals(game, bot)]
    if len(lineup) < game.seats:
        return False
    played = tables_of(bot).filter(kind=Kind.RATED).count()
    open_between_bots(game, seating(lineup, played), Kind.RATED)
    return True


def _rivals(game: Game, bot: ConnectedBot) -> list[Version]:
    """Drawn by lot, those near its strength most often.

    Its own side is left out, another owner has one seat at most, and the house fills the rest.
    """
    from ladder.ratings.queueing import competitors  # with numpy, which few web processes need

    active = Version.objects.active().filter(bot__game=game.name)
    field = [each for each in competitors(active)[game.name] if each.side != bot.owner.side_id]
    elos = dict(Rating.objects.filter(version__in=active).values_list("version", "elo"))
    own = placing.ratings_of(game, [bot])[0].elo or PIN_ELO
    bots_of_side = Counter(each.side for each in field)

    def weight(version: int, side: int) -> float:
        chance = expected_score(own - (elos.get(version) or own))
        return max(chance * (1 - chance), LEAST_WEIGHT) / bots_of_side[side]

    chosen: list[int] = []
    while field and len(chosen) < game.seats - 1:
        [rival] = random.choices(field, [weight(each.id, each.side) for each in field])
        chosen.append(rival.id)
        field = [each for each in field if each.house or each.side != rival.side]
    versions = Version.objects.in_bulk(chosen)
    return [versions[pk] for pk in chosen]
