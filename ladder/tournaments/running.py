"""Playing a tournament out. The caller holds its lock, so each round is drawn exactly once.

All that it knows is in rows, and a round is decided and the next one drawn in one transaction.
So a restart loses nothing, and a running tournament always has an undecided fixture.
"""

import math
import random
from collections import defaultdict
from collections.abc import Sequence, Set

from django.utils import timezone

from bots.house import pinned_bot
from engine.outcome import Finish
from ladder.core.errors import Refused
from ladder.matches import queue
from ladder.matches.models import Kind, Match, Pair, Series, Status
from ladder.matches.outcomes import outcomes
from ladder.ratings.models import Rating
from ladder.roster import names
from ladder.roster.house import house_version
from ladder.tournaments import formats
from ladder.tournaments.models import Entry, Fixture, Tournament
from ladder.tournaments.rules import heats, round_robin
from ladder.tournaments.rules.series import Decision, Tally, bye, decide
from ladder.tournaments.rules.standings import Standing

# A huge round goes into the queue as there is room, since each `queue.charge` rewrites all of it.
MOST_QUEUED = 500


def begin(tournament: Tournament) -> None:
    check_can_start(tournament)
    entries = list(tournament.entries.with_bots())
    rated = Rating.objects.filter(version__entries__tournament=tournament, matches__gt=0)
    ladder = rated.best_first().values_list("version", flat=True)
    places = {version_id: place for place, version_id in enumerate(ladder)}
    entries.sort(
        key=lambda each: (each.version.bot.disabled, places.get(each.version_id, math.inf))
    )
    for seed, entry in enumerate(entries, start=1):
        owner = entry.version.bot.owner
        entry.seed, entry.plays_for = seed, None if owner.is_house else owner.side_id
    Entry.objects.bulk_update(entries, ["seed", "plays_for"])
    tournament.status = Tournament.Status.RUNNING
    tournament.started = timezone.now()
    tournament.start_problem = ""
    if tournament.format == Tournament.Format.SWISS:
        players = sum(not entry.version.bot.disabled for entry in entries)
        tournament.rounds = formats.last_round(tournament, players)
    if tournament.by_score:
        # The entries are closed and a bot remembers nothing, so a log gives no dice away.
        tournament.common_seeds = [queue.new_seed() for _ in range(tournament.pairs)]
    advance(tournament)


def advance(tournament: Tournament) -> None:
    """Decide what can be decided, queue what is needed, and draw a round when one is complete."""
    tournament.entries.to_disqualify().update(disqualified=True)
    entries = list(tournament.entries.with_bots())
    _settle(tournament, entries)
    while not tournament.fixtures.undecided().exists():
        played = [fixture.decided() for fixture in tournament.fixtures.in_order()]
        following = formats.next_round(tournament, entries, played)
        if following is None:
            _finish(tournament, formats.rank(tournament, entries, played))
            break
        tournament.round, drawn = following
        _draw(tournament, drawn)
        _settle(tournament, entries)
    tournament.save()


def count_matches(fixtures: Sequence[Fixture], entries: Sequence[Entry]) -> None:
    """Give these fixtures the tally of their matches so far, in two queries."""
    version_of = {entry.seed: entry.version_id for entry in entries}
    by_series = {fixture.series_id: fixture for fixture in fixtures if fixture.series_id}
    pairs = Pair.objects.filter(series__in=by_series, status=Status.FINISHED)
    # In this order, so that each pair that has an outcome is known to have finished.
    found = list(outcomes(Match.objects.filter(pair__in=pairs).order_by("pair")))
    series_of = dict(pairs.values_list("pk", "series"))
    matches: dict[Fixture, list[list[Finish]]] = defaultdict(list)
    for outcome in found:
        fixture = by_series[series_of[outcome.pair]]
        places = [outcome.lineup.index(version_of[player]) for player in fixture.players]
        matches[fixture] += [[leg[place] for place in places] for leg in outcome.in_lineup_order]
    for fixture in fixtures:
        fixture.tally = Tally.of(matches[fixture])


def check_can_start(tournament: Tournament) -> None:
    tournament.take_shape()
    players = tournament.entries.filter(version__bot__disabled=False).count()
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


def _draw(tournament: Tournament, drawn: formats.Round) -> None:
    """A player who is alone has a bye, unless the game has only one seat."""
    series = [Series() if len(players) > 1 or tournament.seats == 1 else None for players in drawn]
    Series.objects.bulk_create(filter(None, series))
    Fixture.objects.bulk_create(
        Fixture(
            tournament=tournament,
            round=tournament.round,
            position=position,
            players=players,
            series=series[position],
        )
        for position, players in enumerate(drawn)
    )


def _settle(tournament: Tournament, entries: Sequence[Entry]) -> None:
    """Decide each fixture that waits for no worker, or queue the pairs that it needs."""
    out = {entry.seed for entry in entries if entry.disqualified}
    in_round = tournament.fixtures.filter(round=tournament.round)
    idle = set(in_round.needing_attention().values_list("pk", flat=True))
    ready = [
        fixture
        for fixture in in_round.undecided().in_order()
        if fixture.pk in idle or out.intersection(fixture.players)
    ]
    # Only a disabled bot's series has pairs left. Once they are cancelled, no score can change.
    queue.cancel(Pair.objects.filter(series__in=[fixture.series_id for fixture in ready]))
    for fixture in ready:
        _play_on_without(out, fixture)
    count_matches(ready, entries)

    new_pairs: list[queue.NewPair] = []
    rules = queue.rules_of(Pair.objects.filter(series__in=tournament.fixtures.values("series")))
    is_final, flow = in_round.count() == 1, f"tournament {tournament.pk}"
    room = MOST_QUEUED - Pair.objects.queued().filter(flow=flow).count()
    for fixture in ready:
        if decision := _decision(tournament, fixture, out, is_final=is_final):
            fixture.winners = [] if tournament.by_score else decision.winners
            fixture.decided_by = decision.by
            fixture.stored_tally = fixture.tally._asdict()
            fixture.save()
        elif len(new_pairs) < room:
            new_pairs += _new_pairs(tournament, fixture, entries, rules)
    queue.enqueue(Kind.TOURNAMENT, new_pairs, flow=flow, rules=rules)


def _play_on_without(out: Set[int], fixture: Fixture) -> None:
    """A heat with two players left goes on, and the house takes the seats of the disqualified."""
    left = [player for player in fixture.players if player not in out]
    if 2 <= len(left) < len(fixture.players):
        fixture.players = left
        fixture.save(update_fields=["players"])
        Pair.objects.filter(series=fixture.series_id, status=Status.CANCELLED).delete()


def _decision(
    tournament: Tournament, fixture: Fixture, out: Set[int], *, is_final: bool
) -> Decision | None:
    players, tally = fixture.players, fixture.tally
    if not fixture.series_id:
        return bye(players[0], disabled=out, knockout=bool(tournament.lives))
    go_on = heats.going_on(len(players), tournament.seats, is_final=is_final)
    return decide(
        {player: tally.match_points(index) for index, player in enumerate(players)},
        to_play=tournament.pairs - tally.matches // tournament.seats,
        disabled=out,
        go_on=go_on if tournament.lives else 0,
    )


def _new_pairs(
    tournament: Tournament, fixture: Fixture, entries: Sequence[Entry], rules: int | None
) -> list[queue.NewPair]:
    """The pairs that it still lacks, or one more if it is level."""
    first, *others = (entries[player - 1].version for player in fixture.players)
    if empty_seats := tournament.seats - len(fixture.players):
        filler = house_version(tournament.game, pinned_bot(tournament.game, rules), rules)
        others += [filler] * empty_seats
    done = fixture.tally.matches // tournament.seats
    seeds = [""] * max(tournament.pairs - done, 1)
    if tournament.by_score:
        played = set(Pair.objects.filter(series=fixture.series_id).values_list("seed", flat=True))
        seeds = [seed for seed in tournament.common_seeds if seed not in played]
    # Rotating the seats keeps each bot's neighbours, so each pair has an order of its own.
    chance = random.Random(f"{fixture.pk} {done}")
    series = Series(pk=fixture.series_id)
    return [
        queue.NewPair([first, *chance.sample(others, len(others))], series, seed) for seed in seeds
    ]


def _finish(tournament: Tournament, standings: list[Standing]) -> None:
    best = [row.seed for row in standings if row.rank == 1]
    tournament.entries.filter(seed__in=best, disqualified=False).update(champion=True)
    tournament.status = Tournament.Status.FINISHED
    tournament.ended = timezone.now()
    names.keep(tournament.entries.all())
