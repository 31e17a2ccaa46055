"""Finding matches, for the pages and the API alike.

Each page starts from an index and stops when it is full, so its cost does not grow with the table.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet, TextChoices

from ladder.core.errors import Refused
from ladder.matches.models import Match, MatchQuerySet, Pair, Seat, Status, contest_model


class Result(TextChoices):
    """How a match went for one seat."""

    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"


# Against all the others: a win is first alone, and a draw is a shared first place.
_SEATS_WITH = {
    Result.WIN: Q(match__winner=F("number")),
    Result.DRAW: Q(match__winner=None, place=1, forfeit=""),
    Result.LOSS: Q(place__gt=1) | ~Q(forfeit=""),
}
# Against one rival, whose seat this filters.
_RIVALS_WITH = {
    Result.WIN: Q(place__gt=OuterRef("place")),
    Result.DRAW: Q(place=OuterRef("place")),
    Result.LOSS: Q(place__lt=OuterRef("place")),
}
_OF_A_PLAYER = ("rival", "rival_version", "result", "place", "forfeit")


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
    reason: str | None = None
    rules: int | None = None
    until: datetime | None = None
    bot: int | None = None
    version: int | None = None
    rival: int | None = None  # a bot; this and the next four are as `bot` or `version` sees them
    rival_version: int | None = None
    result: str | None = None
    place: int | None = None
    forfeit: str | None = None
    series: int | None = None
    challenge: int | None = None
    tournament: int | None = None

    def __post_init__(self) -> None:
        relative = [name for name in _OF_A_PLAYER if getattr(self, name) is not None]
        if relative and not self._has_player():
            name = relative[0]
            raise Refused(f"Give `{name}` together with `bot` or `version`.", field=name)

    def page(self, *, size: int, before: int | None = None) -> MatchPage:
        """Newest first, each match loaded with its players. Three queries at most."""
        older = {} if before is None else {"lt": before}
        ids = list(self._ids(**older).reverse()[: size + 1])
        matches = Match.objects.filter(pk__in=ids[:size]).order_by("-id").with_players()
        return MatchPage(matches, ids[size - 1] if len(ids) > size else None)

    def newer_page(self, *, size: int, before: int) -> int | None:
        """The `before` of the page that comes ahead of that one. None if that is the newest."""
        return next(iter(self._ids(gte=before)[size : size + 1]), None)

    def logged_ids(self, *, after: int, limit: int) -> list[int]:
        """Those that have a log, by rising sequence, from just after that one."""
        logged = self._matches().filter(sequence__gt=after, stored_log__isnull=False)
        # Said this way round, SQLite walks the sequence, and does not sort all of a game's matches.
        logged = logged.exclude(~Q(**self._columns())) if self._columns() else logged
        return list(logged.order_by("sequence").values_list("id", flat=True)[:limit])

    def most_seats(self) -> int:
        """In any of the matches, and at least two. It may read them all, as a download does."""
        matches = self._matches().filter(**self._columns()).filter(pk=OuterRef("match"))
        further = Seat.objects.filter(number__gt=1).filter(Exists(matches))
        return int(further.aggregate(last=Max("number", default=1))["last"]) + 1

    def _ids(self, **bounds: int) -> "QuerySet[Any, int]":
        """Oldest first. A bound is a lookup on the id, such as `lt`."""
        if self._has_player() and not self._is_narrow():
            # A bot's matches are spread thinly over the table, and its seats index them.
            columns = {f"match__{name}": value for name, value in self._columns().items()}
            columns |= {f"match_id__{lookup}": pk for lookup, pk in bounds.items()}
            seats = self._seats().filter(**columns).order_by("match_id")
            return seats.values_list("match_id", flat=True).distinct()
        columns = self._columns() | {f"id__{lookup}": pk for lookup, pk in bounds.items()}
        return self._matches().filter(**columns).order_by("id").values_list("id", flat=True)

    def _matches(self) -> MatchQuerySet:
        """Filtered by all but the match's own columns."""
        matches = Match.objects.all()
        if self._is_narrow():
            matches = matches.filter(pair__in=Pair.objects.filter(**self._pair()))
        if self._has_player():
            matches = matches.filter(Exists(self._seats().filter(match=OuterRef("pk"))))
        return matches

    def _is_narrow(self) -> bool:
        """Whether the filter picks out few pairs, which are then the best place to start."""
        return bool(self._pair())

    def _columns(self) -> dict[str, object]:
        shared = (
            {} if self._is_narrow() else _given(game=self.game, status=self.status, kind=self.kind)
        )
        return shared | _given(reason=self.reason, pair__rules=self.rules, finished__lte=self.until)

    def _has_player(self) -> bool:
        return self.bot is not None or self.version is not None

    def _seats(self) -> QuerySet[Seat]:
        """Those of the bot or version, against that rival and with that result."""
        own = _given(bot=self.bot, version=self.version, place=self.place, forfeit=self.forfeit)
        seats = Seat.objects.filter(**own)
        if not (rival := _given(bot=self.rival, version=self.rival_version)):
            return seats.filter(_SEATS_WITH[Result(self.result)]) if self.result else seats
        rivals = Seat.objects.filter(match=OuterRef("match"), **rival).exclude(pk=OuterRef("pk"))
        if self.result:
            rivals = rivals.filter(_RIVALS_WITH[Result(self.result)])
        return seats.filter(Exists(rivals))

    def _pair(self) -> dict[str, object]:
        unfinished = None if self.status == Status.FINISHED else self.status
        narrow = _given(status=unfinished, series=self.series)
        for kind, pk in _given(challenge=self.challenge, tournament=self.tournament).items():
            narrow[f"series__{contest_model(kind).series_lookup}"] = pk
        return narrow and narrow | _given(game=self.game, status=self.status, kind=self.kind)


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}
