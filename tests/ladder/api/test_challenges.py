import pytest

from tests.ladder.api.calling import error, message
from tests.support import make


def test_a_challenge_plays_its_pairs_and_changes_no_rating(owner, visitor, mine, rival, work):
    answer = owner.post("challenges/", {"version": mine.pk, "opponent": rival.pk, "pairs": 2})
    started = answer.json()
    assert (answer.status_code, started["status"], started["elo"]) == (201, "running", None)
    work()
    done = visitor.read(f"challenges/{started['id']}/")
    assert (done["status"], done["finished_pairs"], done["verdict"]) == ("finished", 2, None)
    assert done["wins"] + done["draws"] + done["losses"] == 4
    assert visitor.read(f"versions/{mine.pk}/")["rating"]["matches"] == 0
    assert error(owner.post(f"challenges/{started['id']}/cancel/")) == (409, "conflict", None)


def test_a_sequential_challenge_stops_with_a_verdict_and_an_interval(
    owner, mine, work, monkeypatch
):
    monkeypatch.setattr("ladder.challenges.services.AHEAD", 2)
    broken = make.version(source=make.FORFEITS)
    body = {"version": mine.pk, "opponent": broken.pk, "sequential": True}
    started = owner.post("challenges/", body).json()
    work()
    done = owner.read(f"challenges/{started['id']}/")
    assert (done["verdict"], done["losses"]) == ("stronger", 0)
    assert done["finished_pairs"] < done["pairs"] == 500
    assert 0 < done["elo_low"] < done["elo"] <= done["elo_high"]


def test_challenges_are_listed_and_cancelled(owner, mine, rival):
    first, second = (
        owner.post("challenges/", {"version": mine.pk, "opponent": each.pk, "pairs": 1}).json()[
            "id"
        ]
        for each in (rival, make.version())
    )
    assert owner.post(f"challenges/{first}/cancel/").json()["status"] == "cancelled"
    assert owner.ids(f"challenges/?limit=1&bot={mine.bot_id}") == [second, first]
    assert owner.ids(f"challenges/?bot={rival.bot_id}") == [first]
    assert owner.ids("challenges/?status=running") == [second]
    assert {m["status"] for m in owner.all(f"matches/?challenge={first}")} == {"cancelled"}


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({}, "pairs", "how many"),
        ({"pairs": 501}, "pairs", "500"),
        ({"pairs": 1, "opponent": 2**40}, "opponent", "no version"),
    ],
)
def test_a_bad_challenge_is_told_its_fault(owner, mine, rival, change, field, words):
    answer = owner.post("challenges/", {"version": mine.pk, "opponent": rival.pk} | change)
    assert error(answer) == (400, "invalid", field)
    assert words in message(answer)
