import pytest

from tests.ladder.api.calling import error, message


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize("path", ["/api/v1/nothing/", "/api/v2/games/", "/api/", "/api/v1/a%0Ab"])
def test_an_unknown_route_is_an_error_like_any_other(visitor, method, path):
    assert error(visitor.send(method, path)) == (404, "not_found", None)


def test_a_missing_slash_is_pointed_out(visitor):
    assert message(visitor.post("tokens")).endswith("End it with a slash: /api/v1/tokens/")


@pytest.mark.parametrize(
    "body",
    ["{", "[]", "null", '"text"', "[" * 60_000, b"\xff\xfe{}", '{"pairs": NaN}', '{"\\ud800": 1}'],
    ids=lambda body: repr(body[:12]),
)
def test_a_body_that_is_no_json_object_is_refused(owner, body):
    assert error(owner.post("challenges/", body)) == (400, "invalid", None)


@pytest.mark.parametrize("value", [2**63, -1, 1.5, "1\0", "9" * 5000, True, None, [1], {"a": 1}])
def test_an_odd_value_is_blamed_on_its_field(owner, rival, value):
    body = {"version": value, "opponent": rival.pk, "pairs": 1}
    assert error(owner.post("challenges/", body)) == (400, "invalid", "version")


def test_a_number_too_large_for_a_float_is_refused(owner):
    for number in ("1e999", "9" * 5000):
        assert error(owner.post("challenges/", f'{{"version": {number}}}'))[0] == 400


def test_a_nul_is_refused_wherever_it_is(visitor):
    assert error(visitor.post("tokens/", {"username": "a\0", "password": "b"}))[2] == "username"
    assert error(visitor.get("bots/?owner=a%00"))[0] == 400
    assert error(visitor.send("DELETE", "tokens/a%00/"))[0] == 400


def test_every_fault_of_a_body_is_named_at_once(owner):
    errors = owner.post("challenges/", {"pairs": 0}).json()["errors"]
    assert [each["field"] for each in errors] == ["version", "opponent", "pairs"]


@pytest.mark.parametrize(
    ("content_type", "body", "status"),
    [
        ("text/xml", "<a/>", 415),
        ("multipart/form-data", "no boundary", 400),
        ("multipart/form-data; boundary=x", "--x\r\ncut off", 400),
        ("application/x-www-form-urlencoded", "a=1&" * 2000, 400),
        ("application/x-www-form-urlencoded; charset=rot13", "a=1", 400),
        ("application/json; charset=zlib", "{}", 400),
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_unreadable_body_is_refused(visitor, content_type, body, status):
    assert error(visitor.post("tokens/", body, content_type=content_type))[0] == status


def test_a_file_cannot_come_as_json(owner):
    answer = owner.post("versions/", {"game": "vanguard"})
    assert error(answer)[:2] == (415, "unsupported_media_type")
    assert message(answer).endswith("This route takes: multipart/form-data.")


def test_json_sent_as_a_form_is_pointed_out_and_not_echoed(visitor):
    body = {"username": "author", "password": "hunter2"}
    answer = visitor.post("tokens/", body, content_type="application/x-www-form-urlencoded")
    assert error(answer) == (400, "invalid", None)
    assert "Content-Type: application/json" in message(answer)
    assert "hunter2" not in answer.text


def test_a_body_in_chunks_is_not_taken_for_an_empty_one(visitor):
    answer = visitor.post("tokens/", {}, headers={"Transfer-Encoding": "chunked"})
    assert error(answer) == (411, "length_required", None)


def test_errors_are_json_whatever_was_asked_for(visitor):
    answer = visitor.get("matches/?format=csv&game=chess", headers={"Accept": "text/html"})
    assert error(answer) == (400, "invalid", "game")


def test_a_fault_of_ours_has_the_same_shape_and_tells_nothing(visitor, monkeypatch):
    monkeypatch.setattr("ladder.ratings.api.leaderboard", lambda game: {}["the cause"])
    visitor.client.raise_request_exception = False
    answer = visitor.get("games/vanguard/leaderboard/")
    assert error(answer) == (500, "server_error", None)
    assert "the cause" not in answer.text
