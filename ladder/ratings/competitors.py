"""The active versions as the matchmaker sees them, and what the last fit left it about them."""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from ladder.accounts.models import HOUSE
from ladder.ratings.maths.matchmaker import Competitor, Prospects
from ladder.ratings.models import Ladder, StoredProspects
from ladder.roster.models import Version

_TABLES = [field.name for field in fields(Prospects) if field.name != "competitors"]

# Each game's stored prospects as this process last read them, with the fit that they came from.
_last_read: dict[str, tuple[object, dict[str, Any]]] = {}


def active_competitors() -> defaultdict[str, list[Competitor]]:
    """Each game's active versions, by id."""
    return competitors(Version.objects.active())


def competitors(versions: QuerySet[Version]) -> defaultdict[str, list[Competitor]]:
    """Those of each game, by id. Only this tells matchmaker and fit whose a version is."""
    found = defaultdict(list)
    columns = "bot__game", "id", "bot__owner_id", "seconds", "bot__owner__username"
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


def read_prospects(ladder: Ladder, active: Sequence[Competitor]) -> Prospects | None:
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
    return Prospects(
        [by_id.get(each) or Competitor(each, owner=0, seconds=0) for each in ids],
        **{name: tables[name] for name in _TABLES}
        | {"information_gain": gain, "seats": int(tables["seats"])},
    )
