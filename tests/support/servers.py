"""PostgreSQL and Redis servers, and databases, that belong to one test."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import redis

from tests.support.processes import free_port, wait_for


def certificate(folder):
    """A self-signed one for `localhost`, and its key."""
    files = Path(folder, "server.crt"), Path(folder, "server.key")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    names = "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
    outputs = ["-out", files[0], "-keyout", files[1]]
    subprocess.run([*command.split(), *names.split(), *outputs], check=True, capture_output=True)
    return files


class Redis:
    def __init__(self, folder, *options):
        if not shutil.which("redis-server"):
            pytest.skip("Redis is not installed")
        self.folder, self.port, self.options = folder, free_port(), options
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        """It keeps nothing on disk, so it always starts empty."""
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", *self.options]
        self.process = subprocess.Popen(
            ["redis-server", *options], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        wait_for(self._answers, "Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class Postgres:
    def __init__(self, *, durable=False, tls=False):
        self.tls = tls
        self.fsync = "on" if durable else "off"
        found = shutil.which("initdb") or max(
            Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
        )
        if not found:
            pytest.skip("PostgreSQL is not installed")
        self.programs, self.port = Path(found).resolve().parent, free_port()
        self.url = f"postgres://escalera@127.0.0.1:{self.port}/postgres"
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync={self.fsync} -c ssl={self.tls}"
        self._run("pg_ctl", "start", "--wait", "-l", f"{self.folder}/log", "-o", options)

    def stop(self):
        """As in a crash: no checkpoint, and every connection cut."""
        self._run("pg_ctl", "stop", "-m", "immediate")

    def _run(self, program, *arguments):
        command = [self.programs / program, *arguments, "-D", f"{self.folder}/data"]
        subprocess.run(command, user=self.user, cwd="/", check=True, stdout=subprocess.DEVNULL)

    def __enter__(self):
        self.folder = tempfile.mkdtemp(prefix="escalera-postgres-")
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-U", "escalera", "-A", "trust", "-E", "UTF8", "--locale=C", "-N")
        for file in certificate(f"{self.folder}/data") if self.tls else []:
            shutil.chown(file, self.user or os.geteuid())
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


@contextmanager
def pgbouncer(postgres):
    """The address of a pooler that may give each transaction another of that server's sessions."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    port, settings = free_port(), Path(postgres.folder, "pgbouncer.ini")
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=escalera\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
    )
    command = [program or pytest.skip("PgBouncer is not installed"), "--quiet", settings]
    with subprocess.Popen(command, user=postgres.user) as process:
        try:
            wait_for(lambda: _is_listening(port), "PgBouncer")
            yield f"postgres://escalera@127.0.0.1:{port}/postgres"
        finally:
            process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def new_database(server_url):
    """The address of an empty database on that server, which is dropped afterwards."""
    name = f"escalera_test_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def like_the_suite(folder):
    """The variables for a site of the same kind as this run: embedded, or PostgreSQL and Redis."""
    if not os.environ.get("DATABASE_URL"):
        yield {}
        return
    with new_database(os.environ["DATABASE_URL"]) as database, Redis(folder) as broker:
        yield {"DATABASE_URL": database, "REDIS_URL": broker.url}
