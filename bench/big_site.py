"""Filling a site's database with a thousand bots and any number of matches, by SQL.

It runs inside the site, through `escalera manage shell`. Every match repeats one real log.
"""

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max, Model

from bots.arena import Arena
from engine import GAMES
from ladder.accounts.models import User
from ladder.matches import counters, leases, queue
from ladder.matches.models import Kind, Match, Pair, Seat, StoredLog
from ladder.ratings.models import Ladder
from ladder.ratings.rebuild import rebuild
from ladder.roster.house import house_version
from ladder.roster.models import Bot, Version
from ladder.work.play import play
from ladder.work.store import store

BOTS = 1000
RIVALS = 40


def add_bots() -> None:
    """Bots and versions get the ids 101 onwards, and one real pair is played as the pattern."""
    for game in GAMES:
        Ladder.objects.update_or_create(game=game, defaults={"paused": True})
    greedy, expert = house_version("vanguard", "greedy"), house_version("vanguard", "expert")
    with transaction.atomic():
        for pk in range(101, 101 + BOTS):
            owner = User.objects.create(username=f"owner{pk}")
            bot = Bot.objects.create(pk=pk, owner=owner, game="vanguard", name=f"bot{pk}")
            Version.objects.create(pk=pk, bot=bot, number=1, sha256=greedy.sha256, status="active")
    queue.enqueue(Kind.LADDER, [queue.NewPair([greedy, expert])])
    Pair.objects.update(seed="bench-b")  # a usual length, since that sets the time of a replay
    with Arena() as arena:
        store([(pair, play(arena, pair)) for pair in leases.claim()])


def grow_to(matches: int) -> None:
    """Pair n has the matches 2n - 1 and 2n. The house's greedy plays in every tenth."""
    first_new = Pair.objects.aggregate(last=Max("id"))["last"] + 1
    greedy = house_version("vanguard", "greedy")
    numbers = (
        f"(WITH RECURSIVE up(n) AS (SELECT {first_new} UNION ALL"
        f" SELECT n + 1 FROM up WHERE n < {matches // 2}) SELECT n FROM up) numbers"
    )
    first = f"101 + n % {BOTS}"
    rival = f"101 + (n + 1 + n / {BOTS} % {RIVALS}) % {BOTS}"
    second = f"CASE WHEN n / 7 % 10 = 0 THEN {greedy.pk} ELSE {rival} END"
    match = "2 * n - 1 + {}"
    with transaction.atomic():
        array = "jsonb_build_array" if connection.vendor == "postgresql" else "json_array"
        _repeat(Pair, "id = 1", numbers, id="n", version_ids=f"{array}({first}, {second})")
        each_leg = match.format("leg")
        own = dict.fromkeys(["id", "sequence", "digest"], each_leg)
        _repeat(Match, "id <= 2", numbers, **own, pair_id="n")
        each_leg = match.format("match_id - 1")
        _repeat(StoredLog, "match_id <= 2", numbers, match_id=each_leg)
        player = f"CASE WHEN number = match_id - 1 THEN {first} ELSE {second} END"
        seat = {"id": "4 * n - 4 + id", "match_id": each_leg}
        _repeat(Seat, "match_id <= 2", numbers, **seat, version_id=player, bot_id=player)
        counters.add(counters.MATCHES, matches - counters.read(counters.MATCHES))
        for statement in connection.ops.sequence_reset_sql(no_style(), [Pair, Match, Seat]):
            connection.cursor().execute(statement)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would have, meanwhile
    rebuild()


def _repeat(model: type[Model], pattern: str, numbers: str, **changed: str) -> None:
    table, quote = model._meta.db_table, connection.ops.quote_name
    columns = [str(field.column) for field in model._meta.local_concrete_fields]
    values = [changed.get(column, quote(column)) for column in columns]
    connection.cursor().execute(
        f"INSERT INTO {table} ({', '.join(map(quote, columns))}) SELECT {', '.join(values)}"
        f" FROM {numbers} CROSS JOIN (SELECT * FROM {table} WHERE {pattern}) pattern ORDER BY 1"
    )
