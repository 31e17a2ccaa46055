"""Real workers and schedulers, while everything that can break does."""

import signal
from contextlib import ExitStack

import psycopg
import pytest

from ladder.work.workers import UPKEEP_THREADS
from tests.support import make, scripts, servers
from tests.support.processes import family, freeze, is_alive, send, title, wait_for
from tests.support.site import Site

RESUMES_WITHIN = 30
PAIRS_A_GAME = 12


class Trial:
    def __init__(self, site, postgres):
        self.site, self.postgres, self.queued = site, postgres, 0

    def ask(self, query):
        with psycopg.connect(self.postgres.url) as database:
            return database.execute(query).fetchone()[0]

    def finished(self):
        return self.ask("SELECT count(*) FROM matches_match WHERE status = 'finished'")

    def leases_held(self):
        """Without a pair that is locked: the commit that ends its lease may be on its way."""
        unlocked = "SELECT lease FROM matches_pair WHERE status = 'running' FOR UPDATE SKIP LOCKED"
        return self.ask(f"SELECT count(DISTINCT lease) FROM ({unlocked}) AS held")

    def keep_busy(self):
        """Queue more, and return once the workers are in the middle of it."""
        self.site.python(scripts.HOUSE_PAIRS.format(pairs=PAIRS_A_GAME))
        self.queued += 4 * PAIRS_A_GAME
        before = min(self.finished(), self.queued - 1)
        wait_for(lambda: self.finished() > before, "work to resume", seconds=RESUMES_WITHIN)


@pytest.mark.servers
def test_every_match_gets_exactly_one_result_whatever_breaks(tmp_path):
    with ExitStack() as stack:
        postgres = stack.enter_context(servers.Postgres())
        redis = stack.enter_context(servers.Redis(tmp_path))
        site = Site(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=redis.url)
        trial = Trial(site, postgres)

        def start(*command):
            return stack.enter_context(site.running(*command))

        site.prepare()
        site.python(scripts.PAUSE)
        start("scheduler")
        start("scheduler")
        doomed, frozen = start("worker", "--workers", 1), start("worker", "--workers", 1)
        wait_for(lambda: trial.ask("SELECT sum(slots) FROM matches_heartbeat") == 2, "both workers")

        # One worker is killed and the other frozen, each while it holds a pair.
        def both_stopped_holding_a_pair():
            if trial.queued - trial.finished() < 10:
                trial.keep_busy()
            wait_for(lambda: freeze(family(doomed.pid) + family(frozen.pid)), "both to stop")
            if trial.leases_held() == 2:
                return True
            send(family(doomed.pid) + family(frozen.pid), signal.SIGCONT)
            return False

        wait_for(both_stopped_holding_a_pair, "both workers to hold a pair")
        killed = family(doomed.pid)
        doomed.kill()
        third = start("worker", "--workers", 1)
        retries = "SELECT coalesce(sum(faults), 0) FROM matches_pair"
        wait_for(lambda: trial.ask(retries) >= 2, "the leases to run out", seconds=RESUMES_WITHIN)
        send(killed, signal.SIGCONT)
        wait_for(lambda: not any(map(is_alive, killed)), "the killed worker's bots to end")
        send(family(frozen.pid), signal.SIGCONT)

        trial.keep_busy()
        alive = family(frozen.pid) + family(third.pid)
        slots = [pid for pid in alive if "matches@" in title(pid) and "PoolWorker" in title(pid)]
        fork_servers = [child for slot in slots for child in family(slot)[1:2]]
        assert fork_servers
        send(fork_servers, signal.SIGKILL)

        # Far more messages than there are pairs, as if each had come several times.
        site.python(
            "from ladder.work import broker, tasks\nbroker.wake('matches', [tasks.play.s()] * 200)"
        )
        trial.keep_busy()

        redis.stop()
        upload = site.python(
            "from ladder.submissions.services import upload\n"
            "print(upload(owner=User.objects.create_user('owner'), game='vanguard', name='mine',"
            f" filename='bot.py', data={make.RANDOM.encode()!r})[0].pk)"
        )
        redis.start()
        trial.keep_busy()
        status = f"SELECT status FROM roster_version WHERE id = {upload}"
        wait_for(lambda: trial.ask(status) == "active", "the check", seconds=RESUMES_WITHIN)

        trial.keep_busy()
        postgres.stop()
        postgres.start()
        trial.keep_busy()

        wait_for(lambda: trial.finished() == trial.queued, "every match")
        assert trial.queued >= 240
        assert site.python(scripts.AUDIT) == scripts.clean_audit(trial.queued)


@pytest.mark.servers
def test_tasks_keep_their_connection_and_replace_one_that_the_database_ended(tmp_path):
    with servers.Postgres() as postgres, servers.Redis(tmp_path) as redis:
        site = Site(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=redis.url).prepare()
        site.python(scripts.PAUSE)
        with site.running("scheduler"), psycopg.connect(postgres.url, autocommit=True) as database:
            others = "FROM pg_stat_activity WHERE backend_type = 'client backend'"
            others += " AND pid != pg_backend_pid()"
            unfitted = "SELECT 1 FROM ratings_ladder WHERE fitted = ''"

            def ask(query):
                return set(database.execute(query))

            def fit_again():
                for _ in range(UPKEEP_THREADS):
                    database.execute("UPDATE ratings_ladder SET fitted = ''")
                    wait_for(lambda: not ask(unfitted), "the fits")

            fit_again()
            kept = ask(f"SELECT pid {others}")
            fit_again()
            assert len(kept) > 1  # the scheduler's own, and the tasks'
            assert kept <= ask(f"SELECT pid {others}")
            ask(f"SELECT pg_terminate_backend(pid) {others}")
            fit_again()
    assert "refit waits" not in site.log()
