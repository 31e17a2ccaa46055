"""`escalera up`, as someone with a laptop meets it."""

import signal
import socket
import stat

import httpx
import pytest

from tests.support import make, scripts, servers
from tests.support.mail import MailServer
from tests.support.processes import family, free_port, is_alive, send, title, wait_for
from tests.support.site import REST_SLOW_BOTS, Site

DATA = "a%20b? café"
MAIL_PORT = free_port()


@pytest.fixture(scope="module")
def live_site(tmp_path_factory):
    """From nothing, unlike the other tests' sites, and in a folder with an awkward name."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "tmp").mkdir()
    for library in ("numpy", "scipy"):  # the site starts in this folder, and must run none of it
        (folder / f"{library}.py").write_text("raise SystemExit('a file of the current folder')")
    variables = {"TMPDIR": f"{folder}/tmp", "ESCALERA_MAIL_URL": f"smtp://127.0.0.1:{MAIL_PORT}"}
    with servers.like_the_suite(folder) as urls:
        port = free_port()
        site = Site(folder, ESCALERA_SITE_URL=f"http://127.0.0.1:{port}", **variables, **urls)
        site.env["ESCALERA_DATA"] = f"{folder}/{DATA}"
        with site.up(1, "--port", port, "--data", site.env["ESCALERA_DATA"]):
            site.python(REST_SLOW_BOTS)
            yield site


def submit(client, source, name="mine"):
    form = {"game": "vanguard", "name": name}
    answer = client.post("versions/", data=form, files={"file": ("bot.py", source.encode())})
    assert answer.status_code == 201, answer.text
    return answer.json()["id"]


def count(site, status):
    return len(site.api.get("matches/", params={"status": status}).json()["results"])


def test_an_upload_is_checked_played_and_ranked_and_its_log_verifies(live_site, tmp_path):
    with live_site.client(live_site.add_user()) as client:
        version = submit(client, make.RANDOM)

        def rated():
            rows = client.get("games/vanguard/leaderboard/").json()["results"]
            return any(row["version_id"] == version and row["matches"] for row in rows)

        wait_for(rated, "the upload to be rated")
        live_site.python(scripts.PAUSE)  # the tests below need no matches
        played = client.get("matches/", params={"version": version, "status": "finished"}).json()
        log = client.get(f"matches/{played['results'][0]['id']}/log/")
    (tmp_path / "log.json").write_bytes(log.content)
    live_site.run("verify", tmp_path / "log.json")
    assert version in [player["version_id"] for player in log.json()["players"]]


def test_the_site_has_a_private_key_no_debug_pages_and_no_account_to_sign_in_to(live_site):
    key = live_site.folder / DATA / "secret-key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    facts = "settings.SECRET_KEY, settings.DEBUG, User.objects.get(pk=1).has_usable_password()"
    told = live_site.python(f"from django.conf import settings\nprint(json.dumps([{facts}]))")
    assert told == [key.read_text(), False, False]


def test_health_and_the_doctor_find_all_well(live_site):
    def healthy():
        return httpx.get(f"{live_site.url}/healthz", trust_env=False).json()["status"] == "ok"

    wait_for(healthy, "/healthz")
    report = live_site.run("doctor").stdout
    assert "seccomp" in report
    assert "workers running: 1" in report


def test_a_second_up_on_the_same_data_is_told_so(live_site):
    second = live_site.run("up", "--port", 0, check=False)
    assert second.returncode == 1
    assert "already running" in second.stderr
    assert second.stderr.count("\n") == 1


def test_mail_leaves_through_the_upkeep_worker(live_site):
    with MailServer(MAIL_PORT) as server:
        live_site.python("User.objects.create_user('reader', 'a@example.org').email_user('Hi', '')")
        wait_for(lambda: server.letters, "the letter")
    assert "Subject: Hi" in server.letters[0]


def test_a_killed_worker_comes_back_and_leaves_no_folder(live_site):
    def worker():
        return next((p for p in family(live_site.process.pid) if "matches@" in title(p)), None)

    def folders():
        return set((live_site.folder / "tmp").rglob("pymp-*"))

    killed, its_folders = family(worker()), folders()
    assert its_folders
    send(killed, signal.SIGKILL)
    wait_for(lambda: worker() not in (None, *killed), "another worker")
    assert not its_folders & folders()


def test_sigterm_stops_all_of_it(live_site):
    """This ends the site that the tests above share."""
    started = family(live_site.process.pid)
    live_site.process.terminate()
    assert live_site.process.wait(60) == 0
    wait_for(lambda: not any(map(is_alive, started)), "every process to end", seconds=10)
    assert not list((live_site.folder / "tmp").iterdir())


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = Site(tmp_path).run("up", "--port", port, check=False)
    assert refused.returncode == 1
    assert f"Port {port} is taken" in refused.stderr


@pytest.mark.servers
def test_ctrl_c_in_mid_match_leaves_no_process_and_hands_the_match_back(tmp_path, set_up):
    site = Site(tmp_path, **set_up)
    site.prepare()
    site.python(
        f"{scripts.PAUSE}\nfrom tests.support import make\n"
        "make.pairs(make.version(source=make.SLEEPS), make.version(source=make.SLEEPS))"
    )
    with site.up():
        wait_for(lambda: count(site, "running"), "the slow match")
        started = family(site.process.pid)
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(60) == 0
    wait_for(lambda: not any(map(is_alive, started)), "every process to end", seconds=10)
    pairs = "Pair.objects.filter(kind='ladder').values_list('status', 'faults')"
    assert site.python(f"print(json.dumps(list({pairs})))") == [["queued", 0]]
    assert "Traceback" not in site.log()
    assert "No hostname" not in site.log()


@pytest.mark.servers
def test_nothing_is_lost_when_everything_is_killed(tmp_path):
    site = Site(tmp_path)
    site.prepare()
    site.python(scripts.PAUSE + scripts.HOUSE_PAIRS.format(pairs=10))
    with site.up():
        wait_for(lambda: count(site, "finished"), "the first result")
        started = family(site.process.pid)
        send(started, signal.SIGKILL)
        site.process.wait()
    wait_for(lambda: not any(map(is_alive, started)), "every process to end")
    with site.up():
        wait_for(lambda: count(site, "finished") == 40, "every match")
    assert site.python(scripts.AUDIT) == scripts.clean_audit(40)
