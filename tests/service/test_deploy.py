"""The files in deploy/: each passes its own tool, and the commands in them run a real site."""

import json
import re
import shutil
import ssl
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import pytest
import yaml

from ladder.ops import web
from tests.support import servers
from tests.support.processes import free_port, wait_for
from tests.support.site import ESCALERA, Site

DEPLOY = Path(__file__).parents[2] / "deploy"
PARTS = ("migrate", "web", "worker", "scheduler")


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def compose_services():
    return yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


def unit_command(part):
    unit = (DEPLOY / f"systemd/escalera-{part}.service").read_text()
    return re.search(r"^ExecStart=/opt/escalera/bin/(.*)", unit, re.MULTILINE)[1].split()


def test_compose_accepts_its_file_once_the_example_is_filled_in(tmp_path):
    folder = shutil.copytree(DEPLOY, tmp_path / "deploy")

    def config(env):
        (folder / ".env").write_text(env)
        command = [tool("docker-compose"), "-f", "compose.yaml", "config"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    example = (DEPLOY / "env.example").read_text()
    assert "set it in .env" in config(example).stderr
    services = yaml.safe_load(config(example.replace("=\n", "=filled\n")).stdout)["services"]
    for part in PARTS:
        assert "image" not in services[part], "Compose refuses to build one image several times"
        assert services[part]["cap_drop"] == ["ALL"]
        assert ":exec" in services[part]["tmpfs"][0], "Docker's default is noexec"
        database = services[part]["environment"]["DATABASE_URL"]
        assert database.endswith("filled@postgres/escalera?sslmode=disable")


def test_compose_does_not_give_up_on_a_service_that_is_slow_to_start():
    services = compose_services()
    awaited = {
        name
        for service in services.values()
        for name, need in service.get("depends_on", {}).items()
        if need["condition"] == "service_healthy"
    }
    assert "web" in awaited
    for name in awaited:
        assert "start_period" in services[name]["healthcheck"], name


def test_the_manuals_backup_under_compose_goes_to_a_folder_of_the_host():
    manual = (DEPLOY.parent / "docs/operating.md").read_text()
    service, file = re.search(r"compose run .* (\w+) escalera backup (\S+)", manual).groups()
    assert compose_services()[service]["volumes"] == [f"./backups:{Path(file).parent}"]


def test_systemd_accepts_the_units(tmp_path):
    folder = shutil.copytree(DEPLOY / "systemd", tmp_path / "units")
    units = sorted(folder.glob("*.service"))
    for unit in units:
        unit.write_text(unit.read_text().replace("/opt/escalera/bin/escalera", ESCALERA))
    done = subprocess.run([tool("systemd-analyze"), "verify", *units], capture_output=True)
    assert done.returncode == 0
    assert b"escalera" not in done.stderr
    for unit in units:  # a unit that requires a failed one is never started again
        assert "Restart=" in unit.read_text()
        assert "Requires=" not in unit.read_text()


def test_the_proxy_closes_an_idle_connection_before_the_site_does():
    kept = re.search(r"keepalive (\d+)s", (DEPLOY / "Caddyfile").read_text())[1]
    assert int(kept) < web.SILENCE_SECONDS


def test_the_image_the_units_and_compose_run_the_same_commands():
    in_compose = {part: compose_services()[part]["command"] for part in PARTS}
    image = json.loads(re.search(r"^CMD (.*)", (DEPLOY / "Dockerfile").read_text(), re.M)[1])
    assert image == in_compose["web"][:4]
    del in_compose["web"][2:4]  # only a container listens on every address
    del in_compose["worker"][2:]  # and scales by adding containers
    assert in_compose == {part: unit_command(part) for part in PARTS}


@contextmanager
def through_the_proxy(folder, address, web_port):
    """A client of Caddy, which runs as compose runs it but on this machine alone."""
    tool("caddy")
    local = "admin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"
    caddyfile = (DEPLOY / "Caddyfile").read_text().replace("\n{\n", f"\n{{\n{local}\n", 1)
    assert local in caddyfile
    (folder / "Caddyfile").write_text(caddyfile)
    homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    upstream = {"ESCALERA_UPSTREAM": f"127.0.0.1:{web_port}", "ESCALERA_SITE_URL": address}
    shell, *proxy = (word.replace("$$", "$") for word in compose_services()["proxy"]["command"])
    with Site(folder, command=shell, **upstream, **homes).running(*proxy):
        authority = folder / "caddy/pki/authorities/local/root.crt"
        wait_for(lambda: authority.exists() and authority.read_text(), "Caddy's certificate")
        trust = ssl.create_default_context(cafile=authority)
        with httpx.Client(base_url=address, verify=trust, trust_env=False) as client:

            def answers():
                with suppress(httpx.TransportError):
                    return client.get("/healthz").status_code

            wait_for(answers, "Caddy to answer")
            yield client


@pytest.mark.servers
def test_the_proxy_logs_no_link_while_the_site_is_down(tmp_path):
    with through_the_proxy(tmp_path, f"https://localhost:{free_port()}/", free_port()) as client:
        link = "/accounts/claim/a-secret-key/"
        assert client.get(link, headers={"Referer": link}).status_code == 502
    assert "connection refused" in Site(tmp_path).log()
    assert "a-secret-key" not in Site(tmp_path).log()


@pytest.mark.servers
def test_those_commands_run_a_ladder_behind_the_proxy(tmp_path):
    web_port, address = str(free_port()), f"https://localhost:{free_port()}/"
    services = compose_services()

    def on_our_port(words):
        return [word.replace("8000", web_port).replace("0.0.0.0", "127.0.0.1") for word in words]

    with ExitStack() as stack:
        urls = {
            "DATABASE_URL": stack.enter_context(servers.Postgres()).url,
            "REDIS_URL": stack.enter_context(servers.Redis(tmp_path)).url,
        }
        site = Site(tmp_path, ESCALERA_SITE_URL=address, ESCALERA_SECRET_KEY="k" * 64, **urls)
        stack.enter_context(site.running(*on_our_port(services["web"]["command"][1:])))
        for part in ("scheduler", "worker"):  # these get the two addresses and nothing else
            stack.enter_context(Site(tmp_path, **urls).running(*services[part]["command"][1:]))
        # As when systemd starts them all before the database is ready.
        wait_for(lambda: site.log().count("it needs `escalera migrate`") == 3, "the parts to wait")
        site.run(*services["migrate"]["command"][1:])
        site.prepare()

        client = stack.enter_context(through_the_proxy(tmp_path, address, web_port))

        def rated():
            answer = client.get("/api/v1/games/vanguard/leaderboard/")
            return answer.is_success and any(row["matches"] for row in answer.json()["results"])

        wait_for(rated, "a rated match")
        home = client.get("/")
        assert "max-age" in home.headers["Strict-Transport-Security"]
        assert client.get(re.search(r'href="(/static/[^"]+\.css)"', home.text)[1]).is_success
        python = str(Path(ESCALERA).with_name("python"))
        Site(tmp_path, command=python).run(*on_our_port(services["web"]["healthcheck"]["test"][2:]))
        site.run(*services["worker"]["healthcheck"]["test"][2:])
    assert not (tmp_path / "data").exists()
    assert "Traceback" not in site.log()
