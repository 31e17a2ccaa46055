"""Playing a tournament out. The caller holds its lock, so each round is drawn exactly once.

All that it knows is in rows, and a round is decided and the next one drawn in one transaction.
So a restart loses nothing, and a running tournament always has an undecided fixture.
"""

import math

from django.utils import timezone

from ladder.core.errors import Refused
from ladder.matches import queue
from ladder.matches.models import Kind, Pair, Series
from ladder.ratings.models import Rating
from ladder.tournaments import formats
from ladder.tournaments.guards import check_game
from ladder.tournaments.models import Entry, Fixture, Tournament
from ladder.tournaments.rules import round_robin
from ladder.tournaments.rules.results import Pairing
from ladder.tournaments.rules.series import decide
from ladder.tournaments.rules.standings import Standing

# A huge round goes into the queue over several calls, so that none holds the database for long.
PAIRS_AT_ONCE = 500

Field = dict[int, Entry]


def begin(tournament: Tournament) -> None:
    entries = list(tournament.entries.with_bots())
    _check_can_start(tournament, sum(not entry.version.bot.disabled for entry in entries))
    rated = Rating.objects.filter(version__entries__tournament=tournament, matches__gt=0)
    ladder = rated.order_by("provisional", "-elo", "version").values_list("version", flat=True)
    places = {version_id: place for place, version_id in enumerate(ladder)}
    entries.sort(
        key=lambda each: (each.version.bot.disabled, places.get(each.version_id, math.inf))
    )
    for seed, entry in enumerate(entries, start=1):
        entry.seed = seed
    Entry.objects.bulk_update(entries, ["seed"])
    tournament.status = Tournament.Status.RUNNING
    tournament.started = timezone.now()
    tournament.start_problem = ""
    if tournament.format == Tournament.Format.SWISS:
        tournament.rounds = formats.last_round(tournament, len(entries))
    advance(tournament)


def advance(tournament: Tournament) -> None:
    """Decide what can be decided, queue what is needed, and draw a round when one is complete."""
    tournament.entries.to_disqualify().update(disqualified=True)
    field = {entry.seed: entry for entry in tournament.entries.with_bots()}
    out = {seed for seed, entry in field.items() if entry.disqualified}
    _settle(tournament, field)
    while not tournament.fixtures.undecided().exists():
        played = tournament.fixtures.select_related("first", "second", "winner")
        results = [fixture.result() for fixture in played]
        following = formats.next_round(tournament, len(field), results, out)
        if following is None:
            _finish(tournament, formats.rank(tournament, len(field), results, out))
            break
        tournament.round, pairings = following
        _draw(tournament, field, pairings)
        _settle(tournament, field)
    tournament.save()


def _check_can_start(tournament: Tournament, players: int) -> None:
    check_game(tournament)
    if players < 2:
        raise Refused(
            f"A tournament needs at least 2 entries that can play, and this one has"
            f" {players or 'none'}.",
            code="conflict",
        )
    most = round_robin.rounds(players)
    if tournament.rounds and tournament.rounds > most:
        raise Refused(
            f"{tournament.rounds} rounds are too many: with {players} entries, each runs out of"
            f" opponents after {most}. Choose fewer rounds, or add entries.",
            code="conflict",
            field="rounds",
        )


def _draw(tournament: Tournament, field: Field, pairings: list[Pairing]) -> None:
    series = {first: Series() for first, second in pairings if second}
    Series.objects.bulk_create(series.values())
    Fixture.objects.bulk_create(
        Fixture(
            tournament=tournament,
            round=tournament.round,
            position=position,
            first=field[first],
            second=field[second] if second else None,
            series=series.get(first),
        )
        for position, (first, second) in enumerate(pairings)
    )


def _settle(tournament: Tournament, field: Field) -> None:
    """Decide each fixture that waits for no worker, or queue the pairs that it needs."""
    entries = {entry.pk: entry for entry in field.values()}
    disabled = {seed for seed, entry in field.items() if entry.disqualified}
    ready = list(tournament.fixtures.needing_attention().order_by("position"))
    series_ids = [fixture.series_id for fixture in ready if fixture.series_id]
    # Only a disabled bot's series has pairs left. Once they are cancelled, no score can change.
    queue.cancel(Pair.objects.filter(series__in=series_ids))
    scores = Series.objects.with_score().in_bulk(series_ids)

    meetings: list[queue.Meeting] = []
    for fixture in ready:
        first, second = entries[fixture.first_id], entries.get(fixture.second_id or 0)
        series = scores.get(fixture.series_id)
        if series:
            fixture.take_score(series)
        to_play = tournament.pairs - (series.finished_pairs if series else 0)
        decision = decide(
            Pairing(first.seed, second.seed if second else None),
            lead=fixture.wins - fixture.losses,
            to_play=to_play,
            disabled=disabled,
            knockout=bool(tournament.lives),
        )
        if decision:
            fixture.winner = field[decision.winner] if decision.winner else None
            fixture.decided_by = decision.by
            fixture.save()
        elif second and len(meetings) < PAIRS_AT_ONCE:
            meetings += [queue.Meeting([first.version, second.version], series)] * max(to_play, 1)
    queue.enqueue(Kind.TOURNAMENT, meetings, flow=f"tournament {tournament.pk}")


def _finish(tournament: Tournament, standings: list[Standing]) -> None:
    best = [row.seed for row in standings if row.rank == 1]
    tournament.entries.filter(seed__in=best, disqualified=False).update(champion=True)
    tournament.status = Tournament.Status.FINISHED
    tournament.ended = timezone.now()
