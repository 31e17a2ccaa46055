import re
from pathlib import Path

import pytest
from django.core.management import call_command

from ladder.settings import storage
from tests.support.processes import free_port
from tests.support.site import Site

ROOT = Path(__file__).parents[2]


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
    ("query", "variable", "warns"),
    [
        ("", "", False),
        ("sslmode=require", "", True),
        ("", "require", True),
        ("sslmode=require&sslrootcert=missing.pem", "", True),
        ("sslmode=require&sslrootcert=ca.pem", "", False),
        ("sslmode=verify-full&sslrootcert=ca.pem", "require", False),
    ],
)
def test_tls_that_verifies_nothing_gets_a_warning(
    tmp_path, monkeypatch, caplog, query, variable, warns
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PGSSLMODE", variable)
    Path("ca.pem").touch()
    storage._database(f"postgres://localhost/escalera?{query}")
    assert ("sslmode=verify-full" in caplog.text) == warns


def test_djangos_deployment_check_is_clean(tmp_path):
    site = Site(
        tmp_path,
        ESCALERA_SITE_URL="https://ladder.example.org",
        ESCALERA_SECRET_KEY="0123456789abcdef" * 4,
    )
    assert "no issues (0 silenced)" in site.run("manage", "check", "--deploy").stdout


def test_the_manual_lists_exactly_the_settings_that_the_service_reads():
    source = "".join(path.read_text() for path in (ROOT / "ladder/settings").glob("*.py"))
    source += (ROOT / "engine/registry.py").read_text()
    read = set(re.findall(r'"((?:ESCALERA|DATABASE|REDIS)_[A-Z_]+)"', source))
    manual = (ROOT / "docs/operating.md").read_text()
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
