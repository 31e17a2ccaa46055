"""Reading a ladder from the database, and fitting it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

import numpy as np

from engine import GAMES
from ladder.accounts.models import HOUSE
from ladder.ratings.maths.fit import MANY_MATCHES, Fit, Ints, Results, fit
from ladder.ratings.maths.prospects import Entrant
from ladder.ratings.models import Tally
from ladder.roster.models import Version

PIN_BOT = "greedy"


@dataclass(frozen=True)
class Survey:
    ids: Ints  # the version that each index of the fit stands for
    entrants: list[Entrant]  # in the order of `fit.active`
    pin: int | None
    fit: Fit


def fields() -> defaultdict[str, list[Entrant]]:
    """Each game's active versions, by id."""
    found = defaultdict(list)
    columns = "bot__game", "id", "bot__owner_id", "seconds", "bot__owner__username"
    active = Version.objects.active().values_list(*columns)
    for game, version_id, owner_id, seconds, owner in sorted(active):
        found[game].append(Entrant(version_id, owner_id, seconds, house=owner == HOUSE))
    return found


@lru_cache(maxsize=2 * len(GAMES))
def survey(game: str, fitted_at: datetime | None) -> Survey | None:
    """Fit the ladder as it is now, or None if it has no active version.

    `fitted_at` only names the fit, so that the matchmaker reuses one that its process just made.
    """
    entrants = fields()[game]
    if not entrants:
        return None
    rows = Tally.objects.filter(game=game).values_list("first", "second", "wins", "draws", "losses")
    first, second, wins, draws, losses = np.array(list(rows), dtype=np.intp).reshape(-1, 5).T
    active = [entrant.id for entrant in entrants]
    ids = np.unique(np.concatenate([first, second, active]))
    results = Results(
        first=ids.searchsorted(first),
        second=ids.searchsorted(second),
        matches=(wins + draws + losses).astype(np.float64),
        points=wins + draws / 2,
    )
    pin = _pin(game, ids, results)
    return Survey(ids, entrants, pin, fit(results, is_active=np.isin(ids, active), pin=pin))


def _pin(game: str, ids: Ints, results: Results) -> int | None:
    """The house's newest greedy, though an older one holds the scale until it is measured."""
    greedy = Version.objects.filter(bot__owner__username=HOUSE, bot__game=game, bot__name=PIN_BOT)
    candidates = np.flatnonzero(np.isin(ids, list(greedy.values_list("id", flat=True))))

    def claim(index: int) -> tuple[float, int]:
        played = results.matches[(results.first == index) | (results.second == index)].sum()
        return min(played, MANY_MATCHES), index

    return max(map(int, candidates), key=claim, default=None)
