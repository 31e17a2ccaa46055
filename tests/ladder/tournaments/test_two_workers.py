"""Tournaments as a public server runs them: on PostgreSQL and Redis, with two workers."""

from contextlib import ExitStack
from pathlib import Path

import psycopg

from tests.support import servers
from tests.support.processes import wait_for
from tests.support.site import PREPARE, Site

OPEN_TWO = f"""
import sys
sys.path.append({str(Path(__file__).parents[3])!r})
from django.utils import timezone
from tests.ladder.tournaments import cups
from tests.support import make
Version.objects.update(status="standby")
field = [make.version(source=make.FORFEITS, status="standby") for _ in range(4)]
field.append(make.version(name="sound", status="standby"))
cups.opened("swiss", field, rounds=5, pairs=2)
cups.opened("double-elimination", field)
"""


def test_two_workers_and_two_schedulers_play_each_series_once(tmp_path):
    with ExitStack() as stack:
        postgres = stack.enter_context(servers.Postgres())
        redis = stack.enter_context(servers.Redis(tmp_path))
        site = Site(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=redis.url)
        site.python(PREPARE + OPEN_TWO)
        for command in [["worker", "--workers", 1], ["scheduler"]] * 2:
            stack.enter_context(site.running(*command))
        database = stack.enter_context(psycopg.connect(postgres.url, autocommit=True))

        def ask(query):
            return [value for (value,) in database.execute(query)]

        wait_for(lambda: ask("SELECT sum(slots) FROM matches_heartbeat") == [2], "both workers")
        database.execute("UPDATE tournaments_tournament SET starts_at = now()")
        states = "SELECT status FROM tournaments_tournament"
        wait_for(lambda: ask(states) == ["finished"] * 2, "both tournaments", seconds=300)

        champions = ask("""
            SELECT name FROM tournaments_entry
            JOIN roster_version ON roster_version.id = version_id
            JOIN roster_bot ON roster_bot.id = bot_id WHERE champion""")
        matches_of_each_swiss_series = ask("""
            SELECT count(*) FROM tournaments_fixture
            JOIN tournaments_tournament ON tournaments_tournament.id = tournament_id
            JOIN matches_pair USING (series_id)
            JOIN matches_match ON pair_id = matches_pair.id
            WHERE format = 'swiss' GROUP BY series_id""")
        assert champions == ["sound", "sound"]
        assert matches_of_each_swiss_series == [4] * 10
        assert ask("SELECT DISTINCT status FROM matches_match") == ["finished"]
        assert "Traceback" not in site.log()
