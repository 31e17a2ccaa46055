"""Connections at once, through a pooler, and those that ask for TLS."""

import os
import shutil
from types import SimpleNamespace

import pytest

from tests.support import servers
from tests.support.processes import free_port, wait_for
from tests.support.site import ESCALERA, Site

pytestmark = pytest.mark.servers

USES_TLS = """
from django.db import connection
cursor = connection.cursor()
cursor.execute("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
print(json.dumps(cursor.fetchone()[0]))
"""

CLAIMS_AT_ONCE = """
from concurrent.futures import ThreadPoolExecutor
from django.db import transaction
from ladder.matches import leases, queue
Version.objects.update(seconds=3)
queue.enqueue("ladder", [queue.NewPair(Version.objects.filter(bot__game="vanguard")[:2])] * 3)
with transaction.atomic(), ThreadPoolExecutor() as other:
    print(json.dumps([len(leases.claim()), len(other.submit(leases.claim).result())]))
"""


@pytest.fixture(scope="module")
def postgres():
    with servers.Postgres(tls=True) as server:
        yield server


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    certificate, key = servers.certificate(folder)
    tls = f"--tls-port {port} --tls-cert-file {certificate} --tls-key-file {key}"
    with servers.Redis(folder, *tls.split(), "--tls-auth-clients", "no"):
        yield SimpleNamespace(port=port, trusting=f"ssl_ca_certs={certificate}")


def test_a_claim_under_way_hides_no_other_slow_pair_from_the_next(postgres, tmp_path):
    with servers.new_database(postgres.url) as database:
        assert Site(tmp_path, DATABASE_URL=database).prepare().python(CLAIMS_AT_ONCE) == [1, 1]


def test_a_site_runs_through_pgbouncer_and_a_redis_with_tls(postgres, redis, tmp_path):
    broker = f"rediss://localhost:{redis.port}/0?ssl_cert_reqs=CERT_REQUIRED&{redis.trusting}"
    with servers.pgbouncer(postgres) as database:
        site = Site(tmp_path, DATABASE_URL=database, REDIS_URL=broker).prepare()
        with site.up():
            board = "games/vanguard/leaderboard/"
            wait_for(lambda: site.api.get(board).json()["results"][0]["matches"], "a rating")
            assert "Redis, over TLS" in site.run("doctor").stdout
            site.run("backup", "site.backup")
    assert "Traceback" not in site.log()


@pytest.mark.parametrize(("host", "trusted"), [("localhost", False), ("127.0.0.1", True)])
def test_no_message_goes_to_a_redis_whose_certificate_fails(redis, tmp_path, host, trusted):
    site = Site(tmp_path, REDIS_URL=f"rediss://{host}:{redis.port}/1?{redis.trusting * trusted}")
    send = "from ladder.work import broker, tasks\nbroker.wake('matches', [tasks.play.s()])"
    assert "certificate verify failed" in site.run("manage", "shell", "-c", send).stderr


@pytest.mark.parametrize("query", ["", "?sslmode=require"])
def test_a_home_that_cannot_be_read_costs_no_tls(postgres, tmp_path, query):
    """As under systemd's ProtectHome."""
    (tmp_path / "home").mkdir(mode=0)
    site = Site(tmp_path, DATABASE_URL=postgres.url + query, HOME=f"{tmp_path}/home")
    for name in ("ESCALERA_DATA", "XDG_DATA_HOME"):
        site.env.pop(name, None)
    command = [ESCALERA, "manage", "shell", "-v", "0", "-c", f"import json\n{USES_TLS}"]
    if os.geteuid() == 0:  # who could read it all the same
        command = [shutil.which("setpriv"), "--bounding-set=-all", "--inh-caps=-all", *command]
    site.command = command[0]
    assert site.run(*command[1:]).stdout.strip() == "true"
    (tmp_path / "home").chmod(0o700)


@pytest.mark.parametrize(
    ("host", "authority", "said"),
    [
        ("localhost", "server", "true"),
        ("localhost", "other", "certificate verify failed"),
        ("127.0.0.1", "server", "does not match host name"),
    ],
)
def test_verify_full_checks_the_certificate_and_the_name(postgres, tmp_path, host, authority, said):
    files = {
        "server": f"{postgres.folder}/data/server.crt",
        "other": servers.certificate(tmp_path)[0],
    }
    query = f"?sslmode=verify-full&sslrootcert={files[authority]}"
    site = Site(tmp_path, DATABASE_URL=postgres.url.replace("127.0.0.1", host) + query)
    done = site.run("manage", "shell", "-v", "0", "-c", f"import json\n{USES_TLS}", check=False)
    assert said in done.stdout + done.stderr


@pytest.mark.parametrize("command", ["migrate", "scheduler"])
def test_a_certificate_that_cannot_be_verified_is_refused_with_the_cure(
    postgres, tmp_path, command
):
    other = servers.certificate(tmp_path)[0]
    url = f"{postgres.url}?sslmode=verify-full&sslrootcert={other}"
    refused = Site(tmp_path, DATABASE_URL=url, REDIS_URL="redis://unused").run(command, check=False)
    assert refused.returncode == 1
    assert "certificate verify failed" in refused.stderr
    assert "?sslrootcert=" in refused.stderr
