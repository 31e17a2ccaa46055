import os
import re
import runpy
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from ladder.settings import storage
from tests.support.processes import free_port
from tests.support.site import Site

ROOT = Path(__file__).parents[2]
PUBLIC_SITE = """
from django.core import checks
from django.db import connection
from django.test import Client
assert all(each.is_silenced() for each in checks.run_checks(include_deployment_checks=True))
page = Client(HTTP_HOST="ladder.example.org").get("/accounts/signup/", secure=True)
[[durability]] = connection.cursor().execute("PRAGMA synchronous")
print(json.dumps([page["Strict-Transport-Security"], page.status_code, durability]))
"""


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://user:hunter2@localhost/escalera"),
        ("DATABASE_URL", "postgres://user:hunter2@localhost:port/escalera"),
        ("REDIS_URL", "localhost:6379"),
        ("ESCALERA_CLOCK", "fast"),
        ("ESCALERA_MEMORY_MB", "512MB"),
        ("ESCALERA_PRIVATE", "perhaps"),
        ("ESCALERA_SIGNUP", "sometimes"),
        ("ESCALERA_SITE_URL", "ladder.example.org"),
    ],
)
def test_a_malformed_setting_stops_the_start_with_its_name_and_no_password(tmp_path, name, value):
    stopped = Site(tmp_path, **{name: value}).run("up", "--port", 0, check=False)
    assert stopped.returncode == 2
    assert re.fullmatch(f".*{name} must .*\n", stopped.stderr)
    assert "hunter2" not in stopped.stderr


@pytest.mark.parametrize("command", ["web", "worker", "scheduler"])
def test_a_missing_setting_stops_a_production_command_with_its_name(tmp_path, command):
    stopped = Site(tmp_path).run(command, check=False)
    assert stopped.returncode == 2
    assert "DATABASE_URL is not set" in stopped.stderr


def test_the_doctor_says_how_to_mend_servers_that_are_down(tmp_path):
    site = Site(
        tmp_path,
        DATABASE_URL=f"postgres://127.0.0.1:{free_port()}/escalera",
        REDIS_URL=f"redis://127.0.0.1:{free_port()}/0",
    )
    report = site.run("doctor", check=False)
    assert report.returncode == 1
    assert re.search("FAIL database .* Check DATABASE_URL", report.stdout)
    assert re.search("FAIL broker .* Check REDIS_URL", report.stdout)


@pytest.mark.parametrize(
    ("url", "variables", "mode"),
    [
        ("db.example.org/escalera", {}, "verify-full"),
        ("192.0.2.1/escalera?sslrootcert=ca.pem", {}, "verify-full"),
        ("/escalera?host=localhost,db.example.org", {}, "verify-full"),
        ("localhost/escalera?hostaddr=192.0.2.1", {}, "verify-full"),
        ("/escalera", {"PGHOST": "db.example.org"}, "verify-full"),
        ("db.example.org/escalera?sslmode=require", {}, "require"),
        ("db.example.org/escalera", {"PGSSLMODE": "disable"}, None),
        ("localhost/escalera", {}, None),
        ("[::1]:5433/escalera", {}, None),
        ("/escalera", {}, None),
        ("/escalera?host=/run/postgresql", {}, None),
    ],
)
def test_a_database_elsewhere_is_verified_unless_told_otherwise(monkeypatch, url, variables, mode):
    monkeypatch.setattr(os, "environ", variables)
    assert storage._database(f"postgres://me@{url}")["OPTIONS"].get("sslmode") == mode


@pytest.mark.parametrize(
    ("url", "tls"),
    [
        ("smtp://mail.example.org", True),
        ("smtp+plain://mail.example.org", False),
        ("smtp://[::1]", False),
    ],
)
def test_mail_crosses_a_network_under_tls_unless_told_otherwise(monkeypatch, url, tls):
    monkeypatch.setenv("ESCALERA_SITE_URL", "https://ladder.example.org")
    monkeypatch.setenv("ESCALERA_MAIL_URL", url)
    assert runpy.run_path(ROOT / "ladder/settings/core.py").get("EMAIL_USE_TLS", False) == tls


def test_a_password_for_redis_crosses_a_network_under_tls_unless_told_otherwise():
    with pytest.raises(ImproperlyConfigured, match=r"rediss://, or with redis\+plain://"):
        storage._redis("redis://:hunter2@cache.example.org/0")
    for url in ("redis://:pw@localhost/0", "redis://redis/0", "redis+plain://:pw@example.org/0"):
        assert storage._redis(url) == (url.replace("+plain", ""), None)


def test_a_new_public_site_is_safe_by_default(tmp_path):
    """Django's check passes, HSTS binds one host, nobody signs up, and commits reach the disk."""
    site = Site(
        tmp_path,
        ESCALERA_SITE_URL="https://ladder.example.org",
        ESCALERA_SECRET_KEY="0123456789abcdef" * 4,
    ).prepare()
    assert site.python(PUBLIC_SITE) == ["max-age=31536000", 403, 2]


def test_an_old_sites_files_and_all_new_ones_are_their_owners_alone(tmp_path):
    site = Site(tmp_path).prepare()
    (tmp_path / "data").chmod(0o755)
    for name in ("escalera.sqlite3", "escalera.sqlite3-wal", "secret-key"):
        (tmp_path / "data" / name).touch()
        (tmp_path / "data" / name).chmod(0o644)
    modes = site.python(
        "from pathlib import Path\nfrom ladder.ops.backup import back_up\n"
        "back_up(Path('data/backup'))\nPath('data/dump').touch()\n"
        "print(json.dumps([file.stat().st_mode & 0o777 for file in Path('data').iterdir()]))"
    )
    assert modes == [0o600] * 6


def test_the_manual_lists_exactly_the_settings_that_the_service_reads():
    source = "".join(path.read_text() for path in (ROOT / "ladder/settings").glob("*.py"))
    source += (ROOT / "engine/registry.py").read_text()
    read = set(re.findall(r'"((?:ESCALERA|DATABASE|REDIS)_[A-Z_]+)"', source))
    manual = (ROOT / "docs/settings.md").read_text()
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", manual, re.MULTILINE)) == read


@pytest.mark.django_db
def test_no_migration_is_missing(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes detected" in capsys.readouterr().out


def test_manage_says_which_site_it_acts_on_and_makes_none_by_accident(tmp_path):
    site = Site(tmp_path, XDG_DATA_HOME=f"{tmp_path}/default").prepare()
    del site.env["ESCALERA_DATA"]
    new_user = ["createsuperuser", "--noinput", "--username", "teacher", "--email", ""]
    refused = site.run("manage", *new_user, check=False)
    assert refused.returncode == 2
    assert "--data" in refused.stderr
    assert not list(tmp_path.glob("default/**/*.sqlite3"))
    done = site.run("manage", *new_user, "--data", tmp_path / "data")
    assert f"Acting on the site in {tmp_path}/data." in done.stderr
