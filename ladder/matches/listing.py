"""Finding matches, for the pages and the API alike.

Each page starts from an index and stops when it is full, so its cost does not grow with the table.
"""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q

from ladder.matches.models import Match, MatchQuerySet, Pair, Seat, Status, contest_model


@dataclass(frozen=True)
class MatchPage:
    matches: list[Match]
    next_before: int | None


@dataclass(frozen=True)
class MatchFilter:
    """The caller has checked the values. The numbers are ids."""

    game: str | None = None
    status: str | None = None
    kind: str | None = None
    bot: int | None = None
    version: int | None = None
    series: int | None = None
    challenge: int | None = None
    tournament: int | None = None

    def page(self, *, size: int, before: int | None = None) -> MatchPage:
        """Newest first, each match loaded with its players. Three queries at most."""
        ids = self._newest_ids(size + 1, before)
        matches = Match.objects.filter(pk__in=ids[:size]).with_players().order_by("-id")
        return MatchPage(list(matches), ids[size - 1] if len(ids) > size else None)

    def logged_ids(self, *, after: int, limit: int) -> list[int]:
        """Those that have a log, by rising sequence, from just after that one."""
        logged = self._matches().filter(sequence__gt=after, stored_log__isnull=False)
        # Said this way round, SQLite walks the sequence, and does not sort all of a game's matches.
        logged = logged.exclude(~Q(**self._columns())) if self._columns() else logged
        return list(logged.order_by("sequence").values_list("id", flat=True)[:limit])

    def _newest_ids(self, count: int, before: int | None) -> list[int]:
        if self._seat() and not self._is_narrow():
            # A bot's matches are spread thinly over the table, and its seats index them.
            columns = {f"match__{name}": value for name, value in self._columns().items()}
            seats = Seat.objects.filter(**self._seat(), **columns).order_by("-match_id")
            if before is not None:
                seats = seats.filter(match_id__lt=before)
            return list(seats.values_list("match_id", flat=True).distinct()[:count])
        matches = self._matches().filter(**self._columns()).order_by("-id")
        if before is not None:
            matches = matches.filter(id__lt=before)
        return list(matches.values_list("id", flat=True)[:count])

    def _matches(self) -> MatchQuerySet:
        """Filtered by all but the match's own columns."""
        matches = Match.objects.all()
        if self._is_narrow():
            matches = matches.filter(pair__in=Pair.objects.filter(**self._pair()))
        if self._seat():
            matches = matches.filter(
                Exists(Seat.objects.filter(match=OuterRef("pk"), **self._seat()))
            )
        return matches

    def _is_narrow(self) -> bool:
        """Whether the filter picks out few pairs, which are then the best place to start."""
        return bool(self._pair())

    def _columns(self) -> dict[str, object]:
        if self._is_narrow():
            return {}
        return _given(game=self.game, status=self.status, kind=self.kind)

    def _seat(self) -> dict[str, object]:
        return _given(bot=self.bot, version=self.version)

    def _pair(self) -> dict[str, object]:
        unfinished = None if self.status == Status.FINISHED else self.status
        narrow = _given(status=unfinished, series=self.series)
        for kind, pk in _given(challenge=self.challenge, tournament=self.tournament).items():
            narrow[f"series__{contest_model(kind).series_lookup}"] = pk
        return narrow and narrow | _given(game=self.game, status=self.status, kind=self.kind)


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}
