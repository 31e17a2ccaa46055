"""A class arrives at once at `escalera up`, among stalled connections and one user's slow bots."""

import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from statistics import quantiles
from urllib.parse import urlsplit

import httpx

from bench.figure import Figure
from bench.sites import new_site
from bots.house import starter_source
from tests.support.site import PASSWORD, Site

STUDENTS = 60
STALLED = 100
SLOW_BOTS = 4
READING_SECONDS = 2
PAGES = ("/", "/games/vanguard/", "/matches/", "/docs/bots/", "/games/vanguard/rules/")
SLOW = """
import time
def act(turn):
    time.sleep(turn.time_left / 10)
    return turn.actions[0]
"""
HALVES = (
    b"GET / HTTP/1.1\r\nHost: localhost\r\n",
    b"POST /upload/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 900000\r\n\r\nx",
)


@dataclass
class Student:
    name: str
    browser: httpx.Client
    page_seconds: list[float] = field(default_factory=list)
    failures: int = 0
    signed_up: float = 0
    checked: float = 0

    def work(self) -> None:
        """Sign up, upload the starter, and read pages until its check is over and all are seen."""
        self.sign_up()
        code = starter_source("vanguard") + f"# {self.name}\n"
        bot = self.send_form("/upload/", code, game="vanguard", name="bot")
        uploaded, unread = time.perf_counter(), list(PAGES)
        while unread or not self.checked:
            if not self.checked and "Checking v1" not in self.ask("GET", bot).text:
                self.checked = time.perf_counter() - uploaded
            time.sleep(READING_SECONDS / 2)
            if unread:
                self.ask("GET", unread.pop())
            time.sleep(READING_SECONDS / 2)

    def sign_up(self) -> None:
        started = time.perf_counter()
        passwords = dict.fromkeys(["password1", "password2"], PASSWORD)
        self.send_form("/accounts/signup/", username=self.name, **passwords)
        self.signed_up = time.perf_counter() - started

    def send_form(self, path: str, code: str = "", **fields: str) -> str:
        """The address that it leads to."""
        page = self.ask("GET", path).text
        fields |= re.findall(r'name="(csrfmiddlewaretoken)" value="(\w+)"', page)[:1]
        return self.ask("POST", path, fields, code).headers["Location"]

    def ask(
        self, method: str, path: str, form: dict[str, str] | None = None, code: str = ""
    ) -> httpx.Response:
        started = time.perf_counter()
        files = {"file": ("bot.py", code)} if code else None
        answer = self.browser.request(method, path, data=form, files=files)
        if method == "GET":
            self.page_seconds.append(time.perf_counter() - started)
        self.failures += answer.is_error
        return answer


def measure() -> list[Figure]:
    with new_site("SQLite", ESCALERA_REST_INTERVAL="") as site, site.up(2), ExitStack() as stack:
        students, next_class = (
            [Student(f"{kind}{n}", stack.enter_context(_browser(site))) for n in range(STUDENTS)]
            for kind in ("student", "later")
        )
        with site.client(site.add_user("slow")) as client:
            for n in range(SLOW_BOTS):
                form, file = {"game": "vanguard", "name": f"slow{n}"}, ("bot.py", SLOW)
                client.post("versions/", data=form, files={"file": file}).raise_for_status()
        for half in HALVES * (STALLED // 2):
            stalled = socket.create_connection(("127.0.0.1", urlsplit(site.url).port))
            stack.enter_context(stalled).sendall(half)
        with ThreadPoolExecutor(STUDENTS) as threads:
            list(threads.map(Student.work, students))
            list(threads.map(Student.sign_up, next_class))
        active = site.python("print(Version.objects.active().filter(bot__name='bot').count())")

    pages = [seconds for each in students for seconds in each.page_seconds]
    figures = [
        Figure(
            "failed requests", sum(each.failures for each in students + next_class), "", at_most=0
        ),
        Figure("bots that passed their check", active, "", at_least=STUDENTS),
        Figure("slowest sign-up, among the uploads", max(s.signed_up for s in students), "s"),
        Figure("slowest sign-up alone", max(s.signed_up for s in next_class), "s", at_most=5),
        Figure(f"{len(pages)} pages, 95th percentile", quantiles(pages, n=20)[-1], "s", at_most=1),
        Figure("slowest check of a quick bot", max(s.checked for s in students), "s", at_most=30),
    ]
    return [figure.of(f"a class of {STUDENTS}") for figure in figures]


def _browser(site: Site) -> httpx.Client:
    """It speaks plain HTTP, and so need not load the certificates."""
    return httpx.Client(base_url=site.url, timeout=120, trust_env=False, verify=False)
