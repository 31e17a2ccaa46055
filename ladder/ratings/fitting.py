"""One fit of a ladder: from its tallies to its stored ratings, history and prospects."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from django.conf import settings
from django.db import connection

from bots.house import pinned_bot
from engine import Game
from ladder.accounts.models import HOUSE
from ladder.ratings.competitors import competitors, store_prospects
from ladder.ratings.maths.arrays import Ints
from ladder.ratings.maths.elo import MANY_MATCHES
from ladder.ratings.maths.fit import fit
from ladder.ratings.maths.prospects import prospects
from ladder.ratings.maths.results import Measured, Results
from ladder.ratings.models import Tally
from ladder.ratings.storing import store_discounts, store_ratings
from ladder.ratings.tallies import Counts
from ladder.roster.models import Version


class Summary(NamedTuple):
    """What a fit says of the ladder as a whole."""

    active: Sequence[int] = ()
    versions: int = 0  # with the retired ones
    resting: bool = True
    scale_margin: float | None = None
    uses_luck: bool = False


def fit_ladder(game: Game, now: datetime, *, exactly: bool) -> Summary:
    """With `exactly`, every rating is written, however little it moved."""
    versions = Version.objects.filter(bot__game=game.name)
    if not (field := competitors(versions.active())[game.name]):
        return Summary()
    active = [competitor.id for competitor in field]
    ids, results = _read_tallies(game, active)
    pin = _pin(game, ids, results)
    sides = {each.id: each.side for each in competitors(versions)[game.name]}
    owners = np.array([sides[each] for each in ids.tolist()])
    fitted = fit(results, is_active=np.isin(ids, active), pin=pin, owners=owners)
    store_discounts(game, ids[results.first], ids[results.second], fitted.weights)
    store_ratings(game, ids, fitted, now, exactly=exactly)
    ahead = prospects(fitted, field, rest_margin=settings.LADDER_REST_INTERVAL)
    if ahead.needs_matches.any():
        store_prospects(game.name, ahead)
    return Summary(
        active=active,
        versions=len(ids),
        resting=not ahead.needs_matches.any(),
        scale_margin=None if pin is None else float(fitted.margin[pin]),
        uses_luck=fitted.uses_luck,
    )


def _read_tallies(game: Game, active: Sequence[int]) -> tuple[Ints, Results]:
    """The version that each number in the results stands for, and the results."""
    columns = "first", "second", *Counts._fields
    rows = Tally.objects.filter(game=game.name, rules=game.rules).values_list(*columns)
    with connection.cursor() as cursor:  # a large ladder has too many rows for the ORM's pace
        cursor.execute(*rows.query.sql_with_params())
        found = chain.from_iterable(iter(partial(cursor.fetchmany, 2000), []))
        table = np.fromiter(chain.from_iterable(found), np.float64).reshape(-1, len(columns))
    # In a fixed order, so that the same tallies give the same ratings to the last digit.
    first, second, wins, draws, losses, repeats, *measured = table[np.lexsort(table.T[:2])].T.copy()
    ids = np.unique(np.concatenate([first, second, active])).astype(np.intp)
    return ids, Results(
        first=ids.searchsorted(first.astype(np.intp)),
        second=ids.searchsorted(second.astype(np.intp)),
        matches=wins + draws + losses,
        points=wins + draws / 2,
        repeats=repeats,
        measured=Measured(*measured) if settings.LUCK else None,
    )


def _pin(game: Game, ids: Ints, results: Results) -> int | None:
    """The pinned bot's newest version, though an older one holds the scale until it is measured."""
    versions = Version.objects.filter(
        bot__owner__username=HOUSE, bot__game=game.name, bot__name=pinned_bot(game.name)
    )
    candidates = np.flatnonzero(np.isin(ids, list(versions.values_list("id", flat=True))))
    played = np.minimum(results.per_version(results.matches, len(ids)), MANY_MATCHES)
    return max(candidates.tolist(), key=lambda index: (played[index], index), default=None)
