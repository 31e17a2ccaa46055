import csv
import io
from datetime import UTC, datetime

import pytest

from ladder.matches import queue
from tests.ladder.api.calling import Caller, error
from tests.ladder.tournaments import cups
from tests.support import make

pytestmark = pytest.mark.django_db

TERMS = {"name": "Cup", "game": "vanguard", "format": "swiss", "pairs": 1}


def send(user, method, path, body=None):
    return Caller(user).send(method.upper(), f"tournaments/{path}", body)


def test_a_tournament_goes_from_its_creation_to_its_logs(work):
    teacher, sound = make.user(is_staff=True), make.version()
    weak = [make.version(source=make.FORFEITS, status=status) for status in ("active", "standby")]
    created = send(teacher, "post", "", TERMS | {"rounds": 3})
    cup = created.json()["id"]
    assert (created.status_code, created.json()["status"]) == (201, "open")
    for user, version in [(sound.bot.owner, sound), (teacher, weak[0]), (teacher, weak[1])]:
        assert send(user, "post", f"{cup}/entries/", {"version": version.pk}).status_code == 201
    started = send(teacher, "post", f"{cup}/start/").json()
    assert [series["versions"] for series in started["series"]] == [
        [sound.pk, weak[0].pk],
        [weak[1].pk],
    ]
    work()
    shown = send(None, "get", f"{cup}/").json()
    best = shown["standings"][0]
    assert (best["rank"], best["version_id"], best["points"]) == (1, sound.pk, 3)
    assert (shown["status"], shown["entries"][0]["champion"]) == ("finished", True)
    assert len(Caller().ids(f"matches/?series={shown['series'][0].pop('id')}")) == 2
    assert shown["series"][0] == {
        "round": 1,
        "versions": [sound.pk, weak[0].pk],
        "status": "finished",
        "wins": 2,
        "draws": 0,
        "losses": 0,
        "winner": sound.pk,
        "decided_by": "play",
        "winners": [sound.pk],
        "scores": [2, 0],
    }
    assert send(None, "get", f"{cup}/standings/").json()["results"] == shown["standings"]
    assert len(Caller().logs(f"tournament={cup}")) == 6
    assert send(teacher, "post", f"{cup}/cancel/").status_code == 409


@pytest.mark.parametrize(
    ("method", "path", "author_may", "success"),
    [
        ("post", "edit/", False, 200),
        ("post", "start/", False, 200),
        ("post", "cancel/", False, 200),
        ("post", "retry/", False, 200),
        ("post", "entries/active/", False, 200),
        ("post", "entries/", True, 201),
        ("post", "entries/{entry}/", True, 200),
        ("delete", "entries/{entry}/", True, 204),
    ],
)
def test_each_change_is_for_the_right_callers_alone(method, path, author_may, success):
    def status(caller):
        author = make.user()
        make_cup = cups.started if path == "retry/" else cups.opened
        cup = make_cup("swiss", [make.version(author), make.version()], entries_per_user=2)
        user = {"author": author, "organiser": cup.organiser}.get(caller, caller)
        body = {"version": make.version(author).pk} if author_may else {}
        address = path.format(entry=cup.entries.earliest("id").pk)
        return send(user, method, f"{cup.pk}/{address}", body).status_code

    callers = [None, make.user(), cups.organiser(), "author", "organiser", make.user(is_staff=True)]
    assert list(map(status, callers)) == [
        *(401, 403, 403),
        success if author_may else 403,
        *(success, success),
    ]


def test_only_staff_and_those_given_the_permission_create_one():
    callers = [None, make.user(), cups.organiser(), make.user(is_staff=True)]
    assert [send(user, "post", "", TERMS).status_code for user in callers] == [401, 403, 201, 201]


@pytest.mark.parametrize(
    ("field", "number"), [("pairs", 0), ("pairs", 101), ("rounds", 51), ("entries_per_user", 0)]
)
def test_the_api_and_the_form_refuse_a_number_beyond_its_limits(client, field, number):
    organiser, terms = cups.organiser(), TERMS | {"entries_per_user": 1, field: number}
    assert error(send(organiser, "post", "", terms)) == (400, "invalid", field)
    client.force_login(organiser)
    assert [*client.post("/tournaments/new/", terms).context["form"].errors] == [field]


def test_a_start_that_some_zone_could_not_show_is_refused():
    last_hour = TERMS | {"starts_at": "9999-12-31T23:00:00Z"}
    assert error(send(cups.organiser(), "post", "", last_hour)) == (400, "invalid", "starts_at")


def test_an_author_changes_and_withdraws_an_entry():
    cup, author = cups.opened(), make.user()
    old, new = make.version(author), make.version(author)
    entry = send(author, "post", f"{cup.pk}/entries/", {"version": old.pk}).json()
    address = f"{cup.pk}/entries/{entry['id']}/"
    assert send(author, "post", address, {"version": make.version().pk}).status_code == 403
    assert send(author, "post", address, {"version": new.pk}).json()["version_id"] == new.pk
    assert cup.entries.get().version == new
    assert send(author, "delete", f"{cups.opened().pk}/entries/{entry['id']}/").status_code == 404
    send(author, "delete", address)
    assert not cup.entries.exists()


def test_a_start_time_keeps_its_offset_and_null_clears_it():
    cup = cups.opened()
    send(cup.organiser, "post", f"{cup.pk}/edit/", {"starts_at": "2999-01-01T10:00+02:00"})
    assert cups.look(cup).tournament.starts_at == datetime(2999, 1, 1, 8, tzinfo=UTC)
    shown = send(cup.organiser, "post", f"{cup.pk}/edit/", {"starts_at": None}).json()
    assert (shown["starts_at"], shown["pairs"]) == (None, 1)


def test_too_few_entries_get_a_clear_error():
    cup = cups.opened(players=1)
    [error] = send(cup.organiser, "post", f"{cup.pk}/start/").json()["errors"]
    assert (error["code"], "at least 2 entries" in error["message"]) == ("conflict", True)


def test_a_held_series_shows_until_it_is_retried():
    cup = cups.started(players=2)
    queue.cancel(cups.pairs_of(cup))
    assert send(None, "get", f"{cup.pk}/").json()["series"][0]["status"] == "held"
    retried = send(cup.organiser, "post", f"{cup.pk}/retry/").json()
    assert retried["series"][0]["status"] == "running"


def test_the_list_filters_and_refuses_an_unknown_value():
    cups.opened()
    running = cups.started(players=2)
    assert [row["id"] for row in send(None, "get", "?status=running").json()["results"]] == [
        running.pk
    ]
    assert send(None, "get", "?game=nine-nations").json()["results"] == []
    assert send(None, "get", "?status=paused").status_code == 400


def test_standings_come_as_csv_that_runs_no_formula():
    cup = cups.started("swiss", [make.version(name="=1+1"), make.version(name="plain")])
    cups.play_out(cup)
    rows = csv.DictReader(io.StringIO(send(None, "get", f"{cup.pk}/standings/?format=csv").text))
    assert [(row["rank"], row["name"], row["points"], row["buchholz"]) for row in rows] == [
        ("1", "'=1+1", "1.0", "0.0"),
        ("2", "plain", "0.0", "1.0"),
    ]
