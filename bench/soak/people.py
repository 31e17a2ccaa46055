"""A teacher and a class, who use the site over HTTP and try again whenever it is down."""

import random
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

import httpx

from bench import editor
from bench.course import TOKENS
from bench.soak.fleet import DUEL, FOUR, GAMES, Fleet
from bench.soak.ledger import Ledger, Saved, Upload
from tests.support.site import PASSWORD

STUDENTS, IN_TEAMS = 12, 8
CLASS_LIST = "username,student_id,name,team\n" + "".join(
    f"s{n:02},{n:07},Student {n},{f'team{n // 2}' if n < IN_TEAMS else ''}\n"
    for n in range(STUDENTS)
)
PAUSE_SECONDS = 20, 100  # between a student's visits
UPLOAD_CHANCE, CRASH_CHANCE, STYLES = 0.15, 0.1, 3
PATIENCE_SECONDS = 600
FORMATS = "single-elimination", "swiss", "round-robin"
PAGES = "/", "/matches/", "/assignments/", "/tournaments/", *(f"/games/{game}/" for game in GAMES)

# It sleeps, so that a kill often finds a pair in play although the cores are idle.
BOT = """
import random, time
def act(turn):
    time.sleep(0.002)
    return random.choices(turn.actions, k={style} + 1)[-1]
"""
CRASHES = "def act(turn):\n    raise ValueError\n"
CAST = """
from ladder.roster.house import house_version
users = [(member.user.pk, member.username) for member in Member.objects.listed()]
print(json.dumps([users, {{game: house_version(game, "random").pk for game in {games}}}]))
"""

Answer = TypeVar("Answer")


class Term:
    def __init__(self, stack: ExitStack, fleet: Fleet, ledger: Ledger, seed: int) -> None:
        self.fleet, self.ledger, site = fleet, ledger, fleet.site
        site.api = stack.enter_context(site.client())
        self.insist(lambda: site.api.get("games/").raise_for_status())
        self._staff = stack.enter_context(site.client(site.add_user("teacher", staff=True)))
        for member in self._import_class():
            with httpx.Client(timeout=60, trust_env=False) as browser:
                browser.get(member["link"]).raise_for_status()
                form = dict.fromkeys(["password1", "password2"], PASSWORD)
                form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
                browser.post(member["link"], data=form)
        users, self.house = site.python(CAST.format(games=GAMES))
        tokens = site.python(TOKENS)
        self.students = [
            Student(
                self,
                pk,
                api=stack.enter_context(site.client(token)),
                browser=stack.enter_context(site.signed_in(name)),
                rng=random.Random(f"{seed} {name}"),
            )
            for (pk, name), token in zip(users, tokens, strict=True)
        ]
        self.deadlines: list[tuple[datetime, str]] = []
        for student in self.students[:IN_TEAMS:2] + self.students[IN_TEAMS:]:
            for game in GAMES:
                student.upload(game, may_crash=False)
        for version in [upload.version for upload in ledger.uploads]:
            self._await(f"versions/{version}/", "active")
        fleet.connect_bots(tokens[0])

    def insist(self, request: Callable[[], Answer]) -> Answer:
        """Only a broken connection or a 503 is a fair answer from a site that is down."""

        def attempt() -> list[Answer]:
            try:
                return [request()]
            except httpx.TransportError:
                return []
            except httpx.HTTPStatusError as error:
                status, asked = error.response.status_code, error.request
                if status < 500:
                    error.add_note(error.response.text[:1000])
                    raise
                if status != 503:
                    self.ledger.complaints.append(f"{status} for {asked.method} {asked.url.path}")
                return []

        return _until(attempt, "an answer")[0]

    def ask(self, client: httpx.Client, method: str, route: str, **request: Any) -> Any:
        return self.insist(partial(_json, client, method, route, **request))

    def teach(self, week: int, seconds: float, *, new_rules: bool) -> None:
        """An assignment that is due halfway through, and a cup in the other game."""
        homework, cup_game = (DUEL, FOUR) if week % 2 == 0 else (FOUR, DUEL)
        deadline = datetime.now(UTC) + timedelta(seconds=seconds / 2)
        self._import_class()
        terms = {"game": homework, "deadline": deadline.isoformat(), "pairs": 3}
        terms["opponents"] = [self.house[homework]]
        assignment = self._create("assignments/", f"Homework {week}", terms)
        self.ledger.assignments.append(assignment)
        self.deadlines.append((deadline, homework))

        terms = {"game": cup_game, "format": FORMATS[week % len(FORMATS)], "pairs": 2}
        self.ledger.cups.append(self._create("tournaments/", f"Cup {week}", terms))
        cup = f"tournaments/{self.ledger.cups[-1]}/"
        self.ask(self._staff, "POST", f"{cup}entries/active/", json={})
        self.insist(
            lambda: (
                _json(self._staff, "GET", cup)["started"]
                or _json(self._staff, "POST", f"{cup}start/")
            )
        )
        if new_rules:
            if homework == FOUR:  # in the middle of marking, or else of the cup
                self._await(f"assignments/{assignment}/", "marking", "marked")
            self.ledger.rules += 1
            self.fleet.change_rules(self.ledger.rules)
        self._await(f"assignments/{assignment}/", "marked")
        _until(partial(self._release, assignment), "the release")
        self._await(cup, "finished")

    def _release(self, assignment: int) -> bool:
        """An upload that came in time but was stored late sends it back to marking."""
        try:
            self.ask(self._staff, "POST", f"assignments/{assignment}/release/")
        except httpx.HTTPStatusError as error:
            if "Marking has not finished" not in error.response.text:
                raise
            return False
        return True

    def _import_class(self) -> Any:
        files = {"file": ("class.csv", CLASS_LIST)}
        members = self.ask(self._staff, "POST", "members/import/", files=files)["results"]
        self.ledger.members = STUDENTS
        return members

    def _create(self, route: str, name: str, terms: dict[str, Any]) -> int:
        """After a lost answer, the teacher looks before sending the form again."""

        def find_or_create() -> int:
            made = [
                row for row in _json(self._staff, "GET", route)["results"] if row["name"] == name
            ]
            row = (
                made[0] if made else _json(self._staff, "POST", route, json=terms | {"name": name})
            )
            return int(row["id"])

        return self.insist(find_or_create)

    def _await(self, route: str, *statuses: str) -> None:
        _until(
            lambda: self.ask(self._staff, "GET", route)["status"] in statuses,
            f"{route} to be {statuses[0]}",
        )


class Student:
    def __init__(
        self, term: Term, pk: int, *, api: httpx.Client, browser: httpx.Client, rng: random.Random
    ) -> None:
        self._term, self._pk, self._api, self._browser, self._rng = term, pk, api, browser, rng
        self._saves = {
            game: {"tab": uuid4().hex, "edits": 0, "draft": None, "revision": 0} for game in GAMES
        }

    def study(self, is_over: Callable[[], bool]) -> None:
        """Visits at random times, and one upload just before or after each deadline."""
        rng, rushed = self._rng, 0
        visit, lead = time.monotonic() + rng.uniform(0, PAUSE_SECONDS[1]), rng.uniform(-2, 12)
        while not is_over():
            time.sleep(0.5)
            for deadline, game in self._term.deadlines[rushed : rushed + 1]:
                if datetime.now(UTC) > deadline - timedelta(seconds=lead):
                    self.upload(game)
                    rushed, lead = rushed + 1, rng.uniform(-2, 12)
            if time.monotonic() > visit:
                self._visit(rng.choice(GAMES))
                visit = time.monotonic() + rng.uniform(*PAUSE_SECONDS)

    def upload(self, game: str, *, may_crash: bool = True) -> None:
        crashes = may_crash and self._rng.random() < CRASH_CHANCE
        style = None if crashes else self._rng.randrange(STYLES)
        source, sent = _source(style), datetime.now(UTC)
        form = {"data": {"game": game, "name": "bot"}, "files": {"file": ("bot.py", source)}}
        made = self._term.ask(self._api, "POST", "versions/", **form)
        upload = Upload(made["id"], made["owner"], game, source, style, sent, datetime.now(UTC))
        self._term.ledger.uploads.append(upload)

    def _visit(self, game: str) -> None:
        term, source, page = self._term, _source(0), self._rng.choice(PAGES)
        call = partial(editor.call, self._browser, self._pk, game)
        term.insist(lambda: self._browser.get(page).raise_for_status())

        save: dict[str, Any] = self._saves[game]
        save["edits"] += 1
        saved = term.insist(partial(call, "/editor/save/", source, **save))
        save |= {"draft": saved["draft"], "revision": saved["revision"]}
        term.ledger.drafts[saved["draft"]] = Saved(source, save["edits"])

        run = partial(call, "/editor/run/", source, kind="match", opponent=term.house[game])
        trial = term.insist(run)["url"]
        _until(lambda: term.ask(self._browser, "GET", trial)["finished"], "a run")
        if (result := term.ask(self._browser, "GET", trial))["error"] or not result["seed"]:
            term.ledger.complaints.append(f"A run ended with: {result['words']} {result['error']}")
        else:
            term.ask(self._browser, "GET", f"{trial}replay/")
        term.ledger.runs += 1

        if self._rng.random() < UPLOAD_CHANCE:
            self.upload(game)


def _source(style: int | None) -> str:
    return f"{CRASHES if style is None else BOT.format(style=style)}# {uuid4()}\n"


def _json(client: httpx.Client, method: str, route: str, **request: Any) -> Any:
    return client.request(method, route, **request).raise_for_status().json()


def _until(condition: Callable[[], Answer], what: str) -> Answer:
    """At a person's pace."""
    end = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > end:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(2)
    return value
