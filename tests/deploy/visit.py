"""What a host and an author do with a site in a guest, all through its proxy and over TLS."""

import json
import re
import secrets
import shlex

from tests.bots.sandbox.modules import module
from tests.deploy import disks
from tests.deploy.guest import say, until

URL = "https://ladder.localhost"
GAME = "vanguard"
FOR_A_SLOW_MACHINE = f"ESCALERA_GAMES={GAME}\nESCALERA_CLOCK=300+2\nESCALERA_LOAD_SECONDS=120\n"
PASSWORD = "a long enough password"
# Under emulation, a house bot that looks ahead would hold a slot for ten minutes.
REST_THE_SLOW_HOUSE_BOTS = b"""
UPDATE roster_version SET status = 'standby'
  WHERE bot_id IN (SELECT id FROM roster_bot WHERE name IN ('expert', 'master', 'search'));
UPDATE matches_pair SET status = 'cancelled', lease = NULL, lease_expires = NULL
  WHERE status IN ('queued', 'running');
UPDATE matches_match SET status = 'cancelled' WHERE status IN ('queued', 'running');
"""
# It prints the error that it gets from opening a file, where 00 would be none.
WASM_BOT = module(
    load="(call $print_number (call $open_text (i32.const 0) (i64.const 2)))",
    text="../../../../../../etc/passwd",
)


def fill_in(guest, file):
    """The blanks of env.example."""
    key, password = secrets.token_hex(32), secrets.token_hex(32)
    blanks = {"ESCALERA_SITE_URL": URL, "ESCALERA_SECRET_KEY": key, "POSTGRES_PASSWORD": password}
    for name, value in blanks.items():
        guest.sh(f"sed -i 's|^{name}=$|&{value}|' {file}")
    guest.sh(f"cat >>{file}", FOR_A_SLOW_MACHINE.encode())


def commands_under(words):
    """The lines of the manual's first block of commands after those words."""
    manual = (disks.ROOT / "docs/operating.md").read_text()
    return re.search(rf"{re.escape(words)}.*?```sh\n(.*?)```", manual, re.DOTALL)[1].splitlines()


def trespasser(**targets):
    source = (disks.HERE / "trespasser.py").read_text()
    return source.replace("TARGETS = {}", f"TARGETS = {targets}").encode()


class Visitor:
    def __init__(self, guest, data):
        """`data` is where Caddy keeps the authority that it makes for a local name."""
        self.guest = guest
        self.options = ["--cacert", f"{data}/caddy/pki/authorities/local/root.crt"]

    def curl(self, path, *options, stdin=b""):
        command = ["curl", "-sS", "--max-time", "300", *self.options, *options, URL + path]
        return self.guest.sh(shlex.join(command), stdin)

    def status(self, path):
        return int(self.curl(path, "-o", "/dev/null", "-w", "%{http_code}"))

    def api(self, path, *options, stdin=b""):
        return json.loads(self.curl(f"/api/v1/{path}", "--fail-with-body", *options, stdin=stdin))

    def wait_for_health(self):
        until(lambda: json.loads(self.curl("/healthz", "-f"))["status"] == "ok", "a healthy site")

    def set_up(self, log):
        link = re.search(rf"{URL}(/\S*setup/\S+)", log)[1]
        browser = ("--fail-with-body", "-b", "/run/cookies", "-c", "/run/cookies", "-e", URL)
        page = self.curl(link, *browser)
        assert self.status(re.search(r'href="(/static/[^"]+\.css)"', page)[1]) == 200
        csrf = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
        passwords = {"password1": PASSWORD, "password2": PASSWORD}
        form = fields(username="host", private=False, signup="closed", places=1, **passwords)
        self.curl(link, *browser, *form, *fields(csrfmiddlewaretoken=csrf))
        token = self.api("tokens/", *fields(username="host", password=PASSWORD))["token"]
        self.options += ["-H", f"Authorization: Bearer {token}"]
        say("Set the site up from the link in its log")

    def upload(self, name, file, content):
        form = (*fields(game=GAME, name=name), "-F", f"file=@-;filename={file}")
        return self.api("versions/", *form, stdin=content)["id"]

    def prints_once_rated(self, version):
        """What it printed in one of its rated matches. It has forfeited none."""

        def rated():
            now = self.api(f"versions/{version}/")
            assert now["status"] in ("checking", "active"), now
            return now["rating"] and now["rating"]["matches"] and now

        now = until(rated, f"a rating for version {version}")
        matches = self.api(f"matches/?version={version}&kind=ladder&status=finished")["results"]
        assert not [end for match in matches for end in match["finishes"] if end["forfeit"]]
        say(f"{now['name']} is rated {now['rating']['elo']:.0f}, and forfeited no match")
        output = self.api(f"matches/{matches[0]['id']}/output/")["results"][0]
        return "".join(line["text"] for line in output["prints"])

    def rate_two_confined_bots(self, python_bot, unconfined):
        """`unconfined` is what that bot printed as a plain script, run as the worker is."""
        tries = json.loads(unconfined)
        assert set(tries.values()) == {"worked"}, tries
        python = self.upload("python", "bot.py", python_bot)
        wasm = self.upload("wasm", "bot.wasm", WASM_BOT)
        confined = json.loads(self.prints_once_rated(python))
        assert confined == dict.fromkeys(tries, "refused"), confined
        error = self.prints_once_rated(wasm)
        assert int(error), "The WebAssembly bot opened a file of the machine."
        say(f"Possible outside the sandbox, and refused in it: {', '.join(tries)}")

    def see_play_go_on(self):
        """A bot that is sent now gets a rating."""
        self.wait_for_health()
        source = f"# {secrets.token_hex()}\ndef act(turn):\n    return turn.actions[-1]\n"
        self.prints_once_rated(self.upload("latecomer", "bot.py", source.encode()))


def fields(**values):
    return [word for name, value in values.items() for word in ("-F", f"{name}={value}")]
