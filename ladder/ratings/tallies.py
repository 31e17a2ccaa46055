"""Adding rated pairs to the tallies, the only results that a fit reads."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import F, Q, QuerySet

from engine import load_game
from engine.registry import find_game
from ladder.matches.models import Kind, Match
from ladder.matches.outcomes import Outcome
from ladder.ratings.maths import counts
from ladder.ratings.maths.counts import Counts, ScoreCounts
from ladder.ratings.maths.pairs import Seed
from ladder.ratings.models import Ladder, ScoreTally, Tally


class Sums:
    """Some of a game's tallies, in memory. Each is found by its rules and its versions."""

    def __init__(self, game: str, seen: Iterable[int] = ()) -> None:
        self.game = game
        self.places: dict[tuple[int, int, int], Counts] = {}
        self.scores: dict[tuple[int, int, str], ScoreCounts] = {}
        self._seen = set(seen)  # the digests of earlier matches

    def add(self, outcome: Outcome) -> None:
        digests = [digest for digest in outcome.digests if digest is not None]
        repeats = sum(digest in self._seen for digest in digests)
        self._seen.update(digests)
        seed = Seed(outcome.lineup, outcome.in_lineup_order, outcome.luck, repeats)
        rules = outcome.rules
        if (find_game(self.game, rules) or load_game(self.game)).ranked_by == "score":
            scores = [
                ((rules, version, " ".join(map(str, rivals))), more)
                for (version, rivals), more in counts.by_score(seed)
            ]
            counts.add_up(self.scores, scores)
        else:
            places = [((rules, *two), more) for two, more in counts.by_place(seed)]
            counts.add_up(self.places, places)

    def add_stored(self) -> None:
        """Add what the database has for the same keys."""
        counts.add_up(self.places, _stored(Tally, Counts, self.places))
        counts.add_up(self.scores, _stored(ScoreTally, ScoreCounts, self.scores))

    def save(self) -> None:
        """Overwrite the tallies with these keys. The caller holds `lock_and_mark_changed`."""
        _save(Tally, self.game, self.places)
        _save(ScoreTally, self.game, self.scores)


def count(outcomes: Sequence[Outcome]) -> None:
    """Add pairs to their tallies, in the transaction that then stores their matches in order."""
    for game in sorted({outcome.game for outcome in outcomes}):
        lock_and_mark_changed(game)
        its_pairs = [outcome for outcome in outcomes if outcome.game == game]
        sums = Sums(game, _seen({digest for each in its_pairs for digest in each.digests}))
        for outcome in its_pairs:
            sums.add(outcome)
        sums.add_stored()
        sums.save()


def lock_and_mark_changed(game: str) -> None:
    """Make a fit of the game due, and keep other writers of its tallies out until the commit."""
    while not Ladder.objects.filter(game=game).update(changes=F("changes") + 1):
        Ladder.objects.get_or_create(game=game)


def read(rows: QuerySet[Any], kind: type[Counts | ScoreCounts]) -> dict[Any, Any]:
    """Tallies of either model, as `Sums` holds them."""
    return {row[:3]: kind(*row[3:]) for row in rows.values_list(*rows.model.KEY, *kind._fields)}


def _seen(digests: set[int | None]) -> Iterable[Any]:
    """Those of matches that the ladder has had before."""
    # Said this way round, SQLite searches by the index of digests, and not by that of kinds.
    earlier = Match.objects.filter(digest__in=digests - {None}).exclude(~Q(kind=Kind.LADDER))
    return earlier.order_by().values_list("digest", flat=True).distinct()


def _stored(model: Any, kind: type[Counts | ScoreCounts], keys: dict[Any, Any]) -> list[Any]:
    near = {f"{name}__in": {key[at] for key in keys} for at, name in enumerate(model.KEY)}
    found = read(model.objects.filter(**near), kind) if keys else {}
    return [(key, stored) for key, stored in found.items() if key in keys]


def _save(model: Any, game: str, sums: dict[Any, Any]) -> None:
    rows = [
        model(game=game, **dict(zip(model.KEY, key, strict=True)), **each._asdict())
        for key, each in sums.items()
    ]
    if rows:
        model.objects.bulk_create(
            rows,
            batch_size=1000,
            update_conflicts=True,
            unique_fields=model.KEY,
            update_fields=next(iter(sums.values()))._fields,
        )
