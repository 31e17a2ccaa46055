import pytest

from engine.log import verify
from tests.ladder.api.calling import Caller, error
from tests.ladder.tables.playing import SEED
from tests.support import make

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    return Caller(make.user("ada"))


@pytest.fixture
def table(ada):
    return f"tables/{ada.post('tables/', {'game': 'vanguard'}).json()['id']}/"


def test_a_friend_joins_each_seat_sees_its_own_view_and_the_log_follows_the_end(ada, table):
    bob, stranger = Caller(make.user("bob")), Caller()
    assert (ada.read(table)["status"], ada.read(table)["actions"]) == ("waiting", [])
    assert bob.post(f"{table}join/").json()["seat"] == 1

    played = ada.post(f"{table}actions/", {"step": 0, "action": "place 2 general"}).json()
    assert (played["step"], played["actions"][0]) == (1, "place 3 captain")
    assert played["view"]["mine"][0]["rank"] == "general"
    assert (bob.read(table)["view"]["enemy"][0]["rank"], bob.read(table)["actions"]) == (None, [])
    public = {"id", "game", "status", "step", "winner", "places", "scores", "url"}
    assert stranger.read(table).keys() == public
    assert error(ada.get(f"{table}log/")) == (404, "unfinished", None)

    assert ada.post(f"{table}resign/").json()["winner"] == 1
    log = stranger.read(f"{table}log/")
    verify(log)
    assert log["seed"] == SEED
    assert (ada.all("matches/"), ada.logs()) == ([], [])


def test_a_null_opponent_means_a_friend(ada):
    opened = ada.post("tables/", {"game": "vanguard", "opponent": None})
    assert (opened.status_code, opened.json().get("status")) == (201, "waiting")


def test_each_wrong_move_has_its_own_error(ada, table):
    bob, third = Caller(make.user()), Caller(make.user())
    bob.post(f"{table}join/")

    def move(caller, step=0, action="place 2 general"):
        return error(caller.post(f"{table}actions/", {"step": step, "action": action}))

    assert move(Caller()) == (401, "unauthenticated", None)
    assert move(third) == (403, "forbidden", None)
    assert move(bob) == (409, "conflict", None)
    assert move(ada, step=1) == (409, "conflict", "step")
    assert move(ada, step=-1) == (400, "invalid", "step")
    assert move(ada, action="roll") == (400, "invalid", "action")
    assert error(third.post(f"{table}join/")) == (409, "conflict", None)
    assert error(third.post(f"{table}resign/")) == (403, "forbidden", None)
    assert error(ada.get(f"{table}actions/"))[0] == 405
    assert error(ada.get("tables/12345/")) == (404, "not_found", None)
    assert ada.read(table)["step"] == 0


def test_opening_a_table_needs_a_token_a_fitting_opponent_and_room(ada, table, settings):
    def opened(caller=ada, **body):
        return error(caller.post("tables/", {"game": "vanguard", **body}))

    assert opened(Caller()) == (401, "unauthenticated", None)
    assert opened(game="chess") == (400, "invalid", "game")
    for version in (make.version(game="nine-nations").pk, make.version(status="standby").pk, 999):
        assert opened(opponent=version) == (400, "invalid", "opponent")
    settings.TABLES = 1
    assert opened() == (503, "unavailable", None)
    settings.TABLES, settings.TABLES_EACH = 2, 1
    assert opened() == (409, "quota", None)


def test_a_private_site_shows_a_visitor_no_table(table, settings):
    settings.PRIVATE = True
    assert {Caller().get(path).status_code for path in (table, f"{table}log/")} == {401}
