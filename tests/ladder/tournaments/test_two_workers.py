"""Tournaments as a public server runs them: on PostgreSQL and Redis, with two workers."""

from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from tests.support import servers
from tests.support.processes import wait_for
from tests.support.site import PREPARE, Site

# Whichever gives up later wins from both seats, so no series is drawn out by a tie.
GIVES_UP = "left = [0] * %d\ndef act(turn):\n    return turn.actions[left.pop()]\n"
OPEN_TWO = f"""
import sys
sys.path.append({str(Path(__file__).parents[3])!r})
from tests.ladder.tournaments import cups
from tests.support import make
Version.objects.update(status="standby")
bot = dict(game="nine-nations", status="standby")
field = [make.version(name="sound", **bot)]
field += [make.version(source={GIVES_UP!r} % moves, **bot) for moves in (6, 4, 2, 0)]
cups.opened("swiss", field, game="nine-nations", rounds=5, pairs=2)
cups.opened("double-elimination", field, game="nine-nations")
"""


@pytest.mark.servers
def test_two_workers_and_two_schedulers_play_each_series_once(tmp_path):
    with ExitStack() as stack:
        postgres = stack.enter_context(servers.Postgres())
        redis = stack.enter_context(servers.Redis(tmp_path))
        site = Site(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=redis.url)
        site.python(PREPARE + OPEN_TWO)
        commands = [["worker", "--workers", 1], ["scheduler"]] * 2
        for process in [stack.enter_context(site.running(*command)) for command in commands]:
            stack.callback(process.terminate)  # so that they all stop at once
        database = stack.enter_context(psycopg.connect(postgres.url, autocommit=True))

        def ask(query):
            return [value for (value,) in database.execute(query)]

        wait_for(lambda: ask("SELECT sum(slots) FROM matches_heartbeat") == [2], "both workers")
        database.execute("UPDATE tournaments_tournament SET starts_at = now()")
        states = "SELECT status FROM tournaments_tournament"
        wait_for(lambda: ask(states) == ["finished"] * 2, "both tournaments", seconds=300)

        champions = ask("""
            SELECT roster_bot.name FROM tournaments_entry
            JOIN roster_version ON roster_version.id = version_id
            JOIN roster_bot ON roster_bot.id = bot_id WHERE champion""")
        matches_of_each_series = ask("""
            SELECT count(*) FROM tournaments_fixture
            JOIN tournaments_tournament ON tournaments_tournament.id = tournament_id
            JOIN matches_pair USING (series_id)
            JOIN matches_match ON pair_id = matches_pair.id
            GROUP BY format, series_id ORDER BY format""")
        assert champions == ["sound", "sound"]
        assert matches_of_each_series == [2] * 8 + [4] * 10
        assert ask("SELECT DISTINCT status FROM matches_match") == ["finished"]
        assert "Traceback" not in site.log()
