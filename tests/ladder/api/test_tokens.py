import pytest
from knox.models import AuthToken

from tests.ladder.api.calling import Caller, error
from tests.support import make

SIGN_IN = {"username": "author", "password": make.PASSWORD}


def test_a_password_gives_a_token_of_which_only_a_hash_is_kept(owner, visitor):
    answer = visitor.post("tokens/", SIGN_IN)
    token = answer.json()["token"]
    assert answer.status_code == 201
    assert Caller(Authorization=f"Bearer {token}").read("me/")["username"] == "author"
    assert token not in str(list(AuthToken.objects.values()))


def test_a_body_may_be_a_form_or_multipart_too(owner, visitor):
    form = f"username=author&password={make.PASSWORD}"
    as_form = visitor.post("tokens/", form, content_type="application/x-www-form-urlencoded")
    as_multipart = visitor.client.post("/api/v1/tokens/", SIGN_IN)
    assert as_form.status_code == as_multipart.status_code == 201


def test_a_stale_token_does_not_stop_a_new_one(owner):
    assert Caller(Authorization="Bearer stale").post("tokens/", SIGN_IN).status_code == 201


def test_wrong_passwords_are_refused_and_then_paused(owner, visitor):
    guesses = [visitor.post("tokens/", SIGN_IN | {"password": "guess"}) for _ in range(11)]
    assert error(guesses[0]) == (401, "unauthenticated", None)
    assert error(guesses[-1]) == (429, "throttled", None)
    assert int(guesses[-1]["Retry-After"]) > 0
    assert visitor.post("tokens/", SIGN_IN).status_code == 429


@pytest.mark.parametrize(
    "header", ["Bearer", "Bearer a b", "Bearer \xe9\xff", "bearer " + "0" * 64]
)
def test_a_bad_token_is_an_error_even_where_none_is_needed(db, header):
    answer = Caller(Authorization=header).get("games/")
    assert error(answer) == (401, "unauthenticated", None)
    assert answer["WWW-Authenticate"] == "Bearer"


def test_a_key_is_not_a_token(owner):
    [listed] = owner.all("tokens/")
    assert owner.token.startswith(listed["key"])
    assert Caller(Authorization=f"Bearer {listed['key']}").get("me/").status_code == 401


def test_revoking_one_token_leaves_the_others(owner, other):
    spare = Caller(owner.user)
    newest, oldest = owner.all("tokens/")
    assert owner.send("DELETE", f"tokens/{newest['key']}/").status_code == 204
    assert spare.get("me/").status_code == 401
    assert owner.all("tokens/") == [oldest]


def test_a_browser_session_reads_but_cannot_write(owner, visitor, mine, settings):
    settings.PRIVATE = True
    visitor.client.force_login(owner.user)
    assert visitor.get(f"versions/{mine.pk}/code/").status_code == 200
    assert visitor.get("games/vanguard/leaderboard/?format=csv").status_code == 200
    assert error(visitor.post(f"bots/{mine.bot_id}/withdraw/"))[0] == 401
