"""Having bundles play an assignment's opponents, through the one queue, and keeping the results."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from django.conf import settings
from django.db.models import Count, QuerySet
from django.utils import timezone

from bots.limits import Limits
from engine import Game, load_game
from engine.registry import find_game
from ladder.assignments import scoring
from ladder.assignments.models import Assignment, Opponent, Recording, Result
from ladder.matches import queue
from ladder.matches.models import OPEN, Kind, Pair
from ladder.matches.packing import pack, pack_log
from ladder.matches.results import PlayedPair
from ladder.roster.models import Version

MOST_PRACTICE_SEEDS = 20
# A whole class's pairs at once would make a long transaction, and slow every claim.
MOST_QUEUED = 400


@dataclass
class Record:
    """All that one bundle has played against one opponent."""

    opponent: Opponent
    scores: list[float] = field(default_factory=list)
    played: int = 0
    lost: int = 0
    """Seeds that the site gave up on."""
    forfeits: int = 0
    opponent_forfeits: int = 0


@dataclass
class Gauntlet:
    """What every bundle plays, in practice or for marks: the same opponents on the same seeds."""

    assignment: Assignment
    opponents: list[Opponent]
    seeds: int
    practice: bool

    @classmethod
    def for_practice(cls, assignment: Assignment) -> "Gauntlet":
        opponents = assignment.opponents.select_related("version__bot__owner").order_by("pk")
        return cls(assignment, list(opponents), min(assignment.pairs, MOST_PRACTICE_SEEDS), True)

    @classmethod
    def for_marks(cls, assignment: Assignment) -> "Gauntlet":
        return cls(assignment, assignment.all_opponents(), assignment.pairs, False)

    def results(self) -> QuerySet[Result]:
        return self._all().filter(opponent__in=self.opponents, number__lt=self.seeds)

    def waiting(self) -> int:
        return queue.playable().open().filter(flow=self._flow).count()

    def top_up(self, versions: Iterable[Version]) -> None:
        """Queue some of what these have yet to play. The caller has locked the assignment."""
        wanted = list(islice(self._missing(versions), max(MOST_QUEUED - self.waiting(), 0)))
        game, limits = self._terms()
        others = game.seats - 1
        new_pairs = (
            queue.NewPair([version, *[each.version or version] * others], seed=self._seed(each, n))
            for version, each, n in wanted
        )
        pairs = queue.enqueue(
            Kind.MARKING, new_pairs, flow=self._flow, rules=game.rules, limits=limits
        )
        Result.with_marking.bulk_create(
            Result(
                assignment=self.assignment,
                sha256=version.sha256,
                opponent=opponent,
                practice=self.practice,
                number=number,
                pair=pair,
            )
            for (version, opponent, number), pair in zip(wanted, pairs, strict=True)
        )

    def drop_unwanted(self, versions: Iterable[Version]) -> None:
        """Call off what is queued for any other bundle, such as a hand-in that was replaced."""
        waiting = self._all().filter(finished=None)
        drop(waiting.exclude(sha256__in={version.sha256 for version in versions}))

    def drop_outdated(self) -> int:
        """Forget what was played under other rules or limits, so that all meet the same."""
        game, limits = self._terms()
        outdated = self._all().exclude(
            pair__rules=game.rules,
            pair__load=limits.clock.load,
            pair__bank=limits.clock.bank,
            pair__increment=limits.clock.increment,
            pair__memory_mb=limits.memory_mb,
        )
        # This comes before every top-up, so all were queued alike, and any one speaks for the rest.
        return drop(outdated) if outdated.filter(pk__in=self._all().values("pk")[:1]) else 0

    def finished_bundles(self) -> set[str]:
        """The hashes of those that have nothing more to play."""
        ended = self.results().exclude(pair__status__in=OPEN)
        return {sha256 for sha256, count in _counts(ended).items() if count == self._pairs_a_bundle}

    def records(self, sha256: str) -> list[Record]:
        """One for each opponent."""
        records = {opponent.pk: Record(opponent) for opponent in self.opponents}
        ended = self.results().filter(sha256=sha256).exclude(pair__status__in=OPEN)
        columns = ("opponent", "finished", "score", "forfeits", "opponent_forfeits")
        for row in ended.order_by("number").values_list(*columns, named=True):
            record = records[row.opponent]
            record.scores += [] if row.score is None else [row.score]
            record.played += row.finished is not None
            record.lost += row.finished is None
            record.forfeits += row.forfeits
            record.opponent_forfeits += row.opponent_forfeits
        return list(records.values())

    def _terms(self) -> tuple[Game, Limits]:
        """Marking keeps the rules and limits that it began with, while the site has those rules."""
        pairs = Pair.with_secret.filter(pk__in=self._all().values("pair"))
        first = None if self.practice else pairs.order_by("pk").first()
        if first and (game := find_game(first.game, first.rules)):
            return game, first.limits
        return load_game(self.assignment.game), settings.MATCH_LIMITS

    @property
    def _pairs_a_bundle(self) -> int:
        return len(self.opponents) * self.seeds

    @property
    def _flow(self) -> str:
        return f"{'practice' if self.practice else 'marking'} {self.assignment.pk}"

    def _all(self) -> QuerySet[Result]:
        return Result.with_marking.filter(assignment=self.assignment, practice=self.practice)

    def _missing(self, versions: Iterable[Version]) -> Iterator[tuple[Version, Opponent, int]]:
        bundles = {each.sha256: each for each in versions}
        counts = _counts(self.results().filter(sha256__in=bundles))
        for sha256, version in bundles.items():
            if counts[sha256] < self._pairs_a_bundle:
                has = set(self.results().filter(sha256=sha256).values_list("opponent", "number"))
                for number in range(self.seeds):
                    lacks = (each for each in self.opponents if (each.pk, number) not in has)
                    yield from ((version, opponent, number) for opponent in lacks)

    def _seed(self, opponent: Opponent, number: int) -> str:
        """A keyed hash, so a student who sees the practice seeds cannot work out the others."""
        name = f"{self.practice} {opponent.version_id} {number}".encode()
        key = self.assignment.secret.encode()
        return hashlib.blake2b(name, key=key, digest_size=16).hexdigest()


def _counts(results: QuerySet[Result]) -> dict[str, int]:
    return defaultdict(int, results.values_list("sha256").annotate(Count("pk")))


def drop(results: QuerySet[Result]) -> int:
    """Delete them, and call off their pairs. Returns how many there were."""
    if not results.exists():
        return 0
    queue.cancel(Pair.with_secret.filter(pk__in=results.filter(finished=None).values("pair")))
    return results.delete()[1].get(Result._meta.label, 0)


def store(batch: Sequence[PlayedPair]) -> None:
    """Call it in the transaction that finishes these pairs."""
    if not batch:
        return
    waiting = Result.with_marking.filter(pair__in=[each.pair.pk for each in batch])
    ids = dict(waiting.values_list("pair", "pk"))
    recordings = []
    for pair, played, outcome, _ in batch:
        legs = outcome.in_lineup_order
        by_score = load_game(pair.game, rules=pair.rules).ranked_by == "score"
        Result.with_marking.filter(pk=ids[pair.pk]).update(
            finished=timezone.now(),
            score=scoring.seed_score(legs, by_score=by_score),
            forfeits=sum(bool(own.forfeit) for own, *_ in legs),
            opponent_forfeits=sum(any(each.forfeit for each in others) for _, *others in legs),
        )
        for leg, match in enumerate(played):
            reports = [{"prints": each.prints, "error": each.error} for each in match.reports]
            packed = {"log": pack_log(match.log), "reports": pack(reports)}
            recordings.append(Recording(result_id=ids[pair.pk], leg=leg, **packed))
    Recording.objects.bulk_create(recordings)
