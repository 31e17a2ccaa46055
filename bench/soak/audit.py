"""The checks at the end, which run inside the site. Each gives a line for each thing wrong."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import F

from bench.soak.ledger import Ledger, Upload
from engine import apart, load_game
from engine.log import BadLog, verify
from engine.outcome import FORFEITS
from ladder.assignments.models import Assignment, HandIn, Recording, Result
from ladder.classes.models import Member
from ladder.editor.code import bundle_of
from ladder.editor.models import Draft
from ladder.faults.models import Fault
from ladder.matches import counters
from ladder.matches.models import KINDS_OF_MATCH, Kind, Match, Pair, Seat, Status, StoredLog
from ladder.matches.packing import pack_log, unpack, unpack_log
from ladder.ratings.models import Ladder, Placing, Tally
from ladder.ratings.placing import LATEST_MATCHES
from ladder.ratings.rebuild import tally_errors
from ladder.roster.models import Version
from ladder.tables.models import Table
from ladder.tournaments.models import Entry, Tournament

Check = Callable[[Ledger], Iterable[str]]


def members(ledger: Ledger) -> Iterator[str]:
    if (count := Member.objects.filter(left=False).count()) != ledger.members:
        yield f"The class has {count} members."


def uploads(ledger: Ledger) -> Iterator[str]:
    stored = Version.objects.filter(bot__name="bot").select_related("bot__owner").in_bulk()
    for upload in ledger.uploads:
        if not (version := stored.pop(upload.version, None)):
            yield f"Version {upload.version} is lost, or stands for two uploads."
        elif bundle_of(version).files["bot.py"].decode() != upload.source:
            yield f"{version} has other code."
        elif version.playable != (upload.style is not None):
            yield f"{version} is {version.status}: {version.message}"
    yield from (f"Nobody was told of {version}." for version in stored.values())


def drafts(ledger: Ledger) -> Iterator[str]:
    stored = {row.pk: (unpack(row.sources)["bot.py"], row.revision) for row in Draft.objects.all()}
    saved = {pk: (each.source, each.edits) for pk, each in ledger.drafts.items()}
    for pk in stored.keys() | saved.keys():
        if stored.get(pk) != saved.get(pk):
            yield f"Draft {pk} is {stored.get(pk)}, not {saved.get(pk)}."


def hand_ins(ledger: Ledger) -> Iterator[str]:
    for assignment in Assignment.objects.filter(pk__in=ledger.assignments):
        if not (assignment.released and assignment.marked):
            yield f"{assignment} is {assignment.status}."
        rows = HandIn.objects.filter(assignment=assignment)
        handed_in = dict(rows.values_list("owner__username", "version"))
        for owner in {upload.owner for upload in ledger.uploads}:
            own = [each for each in ledger.uploads if each.owner == owner]
            if (version := handed_in.get(owner, 0)) not in (due := _may_count(own, assignment)):
                yield f"{assignment}: {owner} has version {version}, not one of {due}."


def _may_count(own: list[Upload], assignment: Assignment) -> list[int | None]:
    """The last that passed and came in time, as far as the times of their answers tell."""
    start, end = assignment.opened, assignment.deadline
    passed = [each for each in own if each.game == assignment.game and each.style is not None]
    surely = [each.sent for each in passed if start < each.sent and each.answered < end]
    since = max(surely, default=start)
    perhaps: list[int | None] = [u.version for u in passed if since < u.answered and u.sent < end]
    return perhaps if surely else [*perhaps, None]


def marks(ledger: Ledger) -> Iterator[str]:
    styles, alike = {each.version: each.style for each in ledger.uploads}, defaultdict(set)
    for row in HandIn.objects.exclude(version=None).select_related("assignment", "version"):
        assert row.version
        results = Result.with_marking.filter(assignment=row.assignment, practice=False)
        played = results.filter(sha256=row.version.sha256).exclude(finished=None)
        scores = tuple(played.order_by("number").values_list("score", flat=True))
        if row.mark is None or len(scores) != row.assignment.pairs:
            yield f"{row} has the mark {row.mark} from {len(scores)} seeds. {row.problem}"
        alike[row.assignment, styles.get(row.version.pk)].add((row.mark, scores))
    for (assignment, style), found in alike.items():
        if len(found) > 1:
            yield f"{assignment}: equal bots of style {style} have {found}."


def pairs(_: Ledger) -> Iterator[str]:
    results = Counter(Match.objects.exclude(sequence=None).values_list("pair", flat=True))
    logged = Counter(StoredLog.objects.values_list("match__pair", flat=True))
    recorded = Counter(Recording.objects.values_list("result__pair", flat=True))
    kept = set(Result.with_marking.values_list("pair", flat=True))
    for pair in Pair.with_secret.all():
        legs = len(pair.version_ids) if pair.status == Status.FINISHED else 0
        due = legs * (pair.kind in KINDS_OF_MATCH)
        may_be_dropped = pair.kind in (Kind.LADDER, Kind.MARKING)
        if not (legs or (pair.status == Status.CANCELLED and may_be_dropped)):
            yield f"{pair} ({pair.kind}) is {pair.status}. {pair.last_fault}"
        found = results[pair.pk], logged[pair.pk], recorded[pair.pk]
        if found != (due, due, legs * (pair.pk in kept)):
            yield f"{pair} has these numbers of results, logs and recordings: {found}."


def sequences(_: Ledger) -> Iterator[str]:
    numbers = list(Match.objects.finished().order_by("sequence").values_list("sequence", flat=True))
    if numbers != list(range(1, counters.read(counters.MATCHES) + 1)):
        yield f"The {len(numbers)} results are not numbered from 1 up to the counter."


def tallies(_: Ledger) -> Iterator[str]:
    yield from tally_errors()
    for ladder in Ladder.objects.exclude(fitted_at=None):
        if ladder.rules != load_game(ladder.game).rules:
            yield f"{ladder.game} is still rated under rules {ladder.rules}."


def logs(_: Ledger) -> Iterator[str]:
    for name, log in _all_logs():
        try:
            apart.with_log(verify, log | {"players": [{"name": ""}] * load_game(log["game"]).seats})
        except BadLog as error:
            yield f"{name}: {error}"


def forfeits(_: Ledger) -> Iterator[str]:
    """No bot that passed its check has a fault, so any forfeit is the site's doing."""
    yield from (f"{seat}: {seat.forfeit}" for seat in Seat.objects.exclude(forfeit=""))
    for name, log in _all_logs():
        if log["result"].get("forfeits") or log["result"]["reason"] in FORFEITS:
            yield f"{name}: {log['result']}"
    yield from (f"The game was blamed: {fault}" for fault in Fault.objects.all())


def _all_logs() -> Iterator[tuple[str, Any]]:
    for rows, column in (
        (StoredLog.objects.all(), "data"),
        (Recording.objects.all(), "log"),
        (Table.objects.filter(status="finished"), "record"),
    ):
        for row in rows.iterator():
            log = unpack_log(getattr(row, column))
            log.pop("held", None)
            yield str(row), log


def cups(ledger: Ledger) -> Iterator[str]:
    for cup in Tournament.objects.all():
        if cup.pk not in ledger.cups or not cup.entries.filter(champion=True).exists():
            yield f"{cup} is {cup.status}, and has no champion or was not asked for."
        played = Pair.objects.filter(series__fixture__tournament=cup)
        if len(set(played.values_list("rules"))) != 1:
            yield f"{cup} was played under several rules."
        sizes = Counter(played.values_list("series", flat=True)).values()
        if cup.format != "single-elimination" and set(sizes) != {cup.pairs}:  # which breaks ties
            yield f"{cup} has series of {set(sizes)} pairs."


def connected(_: Ledger) -> Iterator[str]:
    for table in Table.objects.exclude(status="finished"):
        yield f"{table} is {table.status}. {table.closed_because}"
    played = Counter(Table.objects.filter(status="finished").values_list("game", "rules"))
    rows = Placing.objects.values_list("bot__game", "rules", "results")
    counted = {(game, rules): len(results) for game, rules, results in rows}
    if not played or counted != {key: min(n, LATEST_MATCHES) for key, n in played.items()}:
        yield f"Connected bots played {dict(played)}, and are rated on {counted}."


def _spoil_a_log() -> None:
    row = StoredLog.objects.earliest("pk")
    log = unpack_log(row.data)
    row.data = pack_log(log | {"steps": log["steps"][:-1]})
    row.save()


def _spoil_a_mark() -> None:
    HandIn.objects.update(mark=F("id"))


# Each check comes with a harm that it must notice, which is done afterwards and rolled back.
CHECKS: dict[str, tuple[Check, Callable[[], object]]] = {
    "the class is there once": (members, lambda: Member.objects.update(left=True)),
    "every upload is there once, and rightly judged": (
        uploads,
        lambda: Version.objects.filter(status="standby").update(status="rejected"),
    ),
    "every save counted once": (drafts, lambda: Draft.objects.update(revision=F("revision") + 1)),
    "each hand-in is the last upload in time": (
        hand_ins,
        lambda: HandIn.objects.update(version=None),
    ),
    "equal bots have equal marks": (marks, _spoil_a_mark),
    "every pair has its matches once": (pairs, lambda: StoredLog.objects.latest("pk").delete()),
    "results are numbered without gap or repeat": (
        sequences,
        lambda: counters.add(counters.MATCHES),
    ),
    "tallies equal the results": (tallies, lambda: Tally.objects.update(wins=F("wins") + 1)),
    "every log verifies": (logs, _spoil_a_log),
    "no bot or game is blamed": (forfeits, lambda: Seat.objects.update(forfeit="timeout")),
    "every cup has its champion": (cups, lambda: Entry.objects.update(champion=False)),
    "connected bots' matches count once": (connected, lambda: Placing.objects.update(results=[])),
}


def report(ledger_file: str) -> dict[str, Any]:
    ledger = msgspec.json.decode(Path(ledger_file).read_bytes(), type=Ledger)
    problems = {}
    for name, (check, harm) in CHECKS.items():
        problems[name] = list(check(ledger))
        with transaction.atomic():
            harm()
            if not any(check(ledger)):
                problems[name].append("This check missed a harm that was done on purpose.")
            transaction.set_rollback(True)
    counts = {
        "matches": Match.objects.finished().count(),
        "matches for practice and marks": Recording.objects.count(),
        "matches of connected bots": Table.objects.count(),
        "hand-ins": HandIn.objects.exclude(version=None).count(),
        "pairs played again after a kill": counters.read(counters.RETRIES),
    }
    return {"problems": problems, "counts": counts}
