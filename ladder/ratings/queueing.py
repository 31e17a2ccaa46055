"""Putting the matchmaker's choices in the queue, from the prospects that the last fit left."""

import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields
from datetime import timedelta
from itertools import chain
from typing import Any

import numpy as np
from django.db.models import BigIntegerField, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from numpy.typing import NDArray

from engine import load_game
from ladder.accounts.models import HOUSE
from ladder.core.isolation import isolated
from ladder.faults.services import sitting_out
from ladder.matches.models import Kind, Match, Pair
from ladder.matches.queue import NewPair, enqueue
from ladder.ratings.maths.matchmaker import Competitor, OpenPair, Prospects, choose_pairs
from ladder.ratings.models import Ladder, StoredProspects
from ladder.roster.models import Version

# A newcomer waits behind the whole queue. So, however slow the workers are, it holds no more than
# the pairs that they finished in this much time, and a few to get them going.
LONGEST_WAIT = timedelta(seconds=2)
STARTING_PAIRS = 6

_TABLES = [field.name for field in fields(Prospects) if field.name != "competitors"]

# Each game's stored prospects as this process last read them, with the fit that they came from.
_last_read: dict[str, tuple[object, dict[str, Any]]] = {}


def queue_pairs(ladders: Iterable[Ladder], room: int) -> int:
    open_pairs = _open_pairs()
    queued = sum(not pair.running for pair in open_pairs)
    wanted = STARTING_PAIRS + _just_finished(at_most=room + queued) - queued
    if wanted <= 0:
        return 0
    rng = np.random.default_rng()
    chosen = choose_pairs(_prospects(ladders), open_pairs, room=room, rng=rng)[:wanted]
    lineups = [[competitor.id for competitor in lineup] for lineup in chosen]
    versions = Version.objects.active().select_related("bot").in_bulk(set(chain(*lineups)))
    new_pairs = [
        NewPair([versions[pk] for pk in lineup])
        for lineup in lineups
        if all(pk in versions for pk in lineup)
    ]
    return len(enqueue(Kind.LADDER, new_pairs))


def competitors(versions: QuerySet[Version]) -> defaultdict[str, list[Competitor]]:
    """Those of each game, by id. Only this tells matchmaker and fit whose a version is."""
    found = defaultdict(list)
    owner_or_team = Coalesce("bot__owner__team", "bot__owner", output_field=BigIntegerField())
    columns = "bot__game", "id", owner_or_team, "seconds", "bot__owner__username"
    for game, version_id, owner_id, seconds, owner in sorted(versions.values_list(*columns)):
        found[game].append(Competitor(version_id, owner_id, seconds, house=owner == HOUSE))
    return found


def store_prospects(game: str, prospects: Prospects) -> None:
    packed = io.BytesIO()
    tables = {name: _halved(np.asarray(getattr(prospects, name))) for name in _TABLES}
    np.savez(packed, ids=[competitor.id for competitor in prospects.competitors], **tables)
    row = StoredProspects(ladder_id=game, data=packed.getvalue())
    StoredProspects.objects.bulk_create(
        [row], update_conflicts=True, unique_fields=["ladder"], update_fields=["data"]
    )


def _halved(table: NDArray[Any]) -> Any:
    """In 32 bits, which is plenty for a lottery. A large ladder's tables take megabytes."""
    return table.astype(f"{table.dtype.kind}4") if table.itemsize == 8 else table


def _read_prospects(ladder: Ladder, active: Sequence[Competitor]) -> Prospects | None:
    """Those of the last fit, with today's speeds and without versions that have left since."""
    fit, tables = _last_read.get(ladder.game, (None, {}))
    if fit != (ladder.fitted, ladder.fitted_at):
        if (stored := StoredProspects.objects.filter(ladder=ladder).first()) is None:
            return None
        tables = dict(np.load(io.BytesIO(stored.data)))
        _last_read[ladder.game] = (ladder.fitted, ladder.fitted_at), tables
    ids, by_id = tables["ids"].tolist(), {competitor.id: competitor for competitor in active}
    stays = np.array([each in by_id for each in ids])
    gain = tables["information_gain"] * stays[:, None] * stays[tables["rivals"]]
    today: dict[str, Any] = {"information_gain": gain, "seats": int(tables["seats"])}
    return Prospects(
        [by_id.get(each) or Competitor(each, owner=0, seconds=0) for each in ids],
        **{name: tables[name] for name in _TABLES} | today,
    )


def _prospects(ladders: Iterable[Ladder]) -> list[Prospects]:
    active, found = competitors(Version.objects.active().exclude(pk__in=sitting_out())), []
    for ladder in ladders:
        with isolated(f"the matchmaking of {ladder.game}"):
            if ladder.rules != load_game(ladder.game).rules:
                continue  # its last fit may be for another number of seats
            if prospects := _read_prospects(ladder, active[ladder.game]):
                found.append(prospects)
    return found


def _just_finished(*, at_most: int) -> int:
    """In pairs, each of which has one first leg."""
    latest = Match.objects.last_finished_first().filter(leg=0)[:at_most]
    since = timezone.now() - LONGEST_WAIT
    ends = latest.values_list("kind", "finished")
    return sum(1 for kind, end in ends if kind == Kind.LADDER and end and end > since)


def _open_pairs() -> list[OpenPair]:
    rows = list(Pair.objects.open().filter(kind=Kind.LADDER).values_list("version_ids", "lease"))
    versions = Version.objects.filter(pk__in={pk for lineup, _ in rows for pk in lineup})
    known = {each.id: each for each in chain(*competitors(versions).values())}
    # Of the pairs that share a lease, one is running and the others wait their turn.
    running = {lease: at for at, (_, lease) in enumerate(rows) if lease}.values()
    return [
        OpenPair(tuple(known[pk] for pk in lineup), running=at in running)
        for at, (lineup, _) in enumerate(rows)
    ]
