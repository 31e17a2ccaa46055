"""Games of one to eight seats on the site: from an upload to its matches, pages and downloads."""

import csv
import io
import json

import pytest
from django.utils.html import strip_tags

from engine.log import verify
from ladder.accounts import services as accounts
from ladder.matches.models import Kind, Match, Output, Pair, Seat
from ladder.matches.queue import NewPair, enqueue
from ladder.roster.models import Version
from ladder.submissions.services import upload
from tests.support import make
from tests.support.examples import example

pytestmark = pytest.mark.usefixtures("db", "example_games")

FIRST = "def act(turn):\n    return turn.actions[0]\n"
LAST = "def act(turn):\n    return turn.actions[-1]\n"
TIRES = """
calls = []
def act(turn):
    calls.append(turn)
    print("move", len(calls))
    return turn.actions[0] if len(calls) < 3 or turn.seat != {seat} else 1 / 0
"""


def bots(kind, *sources):
    return [make.version(game=example(kind).name, source=source) for source in sources]


def words(page):
    return " ".join(strip_tags(page.text).replace("&nbsp;", " ").split())


def listed(client, query):
    return [match["id"] for match in client.get(f"/api/v1/matches/?{query}").json()["results"]]


def rows(response):
    text = b"".join(response.streaming_content).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def send(kind, source):
    given = {"game": example(kind).name, "name": "mine", "filename": "bot.py"}
    return upload(owner=make.user(), data=source.encode(), **given).version


@pytest.mark.parametrize("kind", ["2048", "dilemma", "liars-dice", "tron"])
def test_an_upload_of_any_shape_is_checked(kind, work):
    sound, broken = send(kind, make.RANDOM), send(kind, make.FORFEITS)
    work()
    assert Version.objects.active().filter(pk=sound.pk).exists()
    assert Version.objects.get(pk=broken.pk).status == "rejected"
    assert not Match.objects.exists()


def test_a_check_tries_each_seat_and_names_the_step_at_which_a_stand_in_took_over(work):
    version = send("dilemma", TIRES.format(seat=1))
    work()
    version.refresh_from_db()
    assert "at step 6 of a match against random, in seat 1." in version.message
    assert "escalera play dilemma.py random YOUR_BOT --seed" in version.message


def test_four_bots_each_take_every_seat_and_a_forfeit_spoils_nobody_elses_match(client, work):
    lineup = bots("tron", make.FORFEITS, make.RANDOM, FIRST, LAST)
    broken = lineup[0]
    enqueue(Kind.LADDER, [NewPair(lineup)])
    work()
    assert len(set(Seat.objects.values_list("version", "number"))) == 16
    assert set(broken.seats.values_list("place", "forfeit")) == {(4, "illegal")}
    assert not Seat.objects.filter(counts=False).exists()

    logs = [json.loads(line) for line in client.get("/api/v1/logs/").text.splitlines()]
    assert [log["result"]["forfeits"] for log in logs] == [{seat: "illegal"} for seat in "0321"]
    for log in logs:
        verify(log)
        shown = client.get(f"/api/v1/matches/{log['id']}/").json()
        assert shown["finishes"][int(*log["result"]["forfeits"])]["place"] == 4
        assert shown["winner"] == log["result"]["winner"]

    everything = listed(client, "")
    for query in ("place=4", "forfeit=illegal", "result=loss", f"rival={lineup[2].bot_id}"):
        assert listed(client, f"version={broken.pk}&{query}") == everything
    ahead = f"version={lineup[1].pk}&rival_version={broken.pk}&result="
    assert (listed(client, f"{ahead}win"), listed(client, f"{ahead}loss")) == (everything, [])

    address = f"/matches/{everything[0]}/"
    assert f"4th {broken} illegal" in words(client.get(address))
    assert [client.get(f"{address}replay/?seat={n}").status_code for n in (3, 4)] == [200, 400]
    page = words(client.get(broken.bot.get_absolute_url()))
    assert "Places 4th 100% (4) Forfeits Forfeit: an illegal action 100% (4)" in page


def test_a_score_made_against_a_stand_in_is_marked_as_not_counting(client, work):
    kind, mean, broken = bots("dilemma", FIRST, LAST, make.FORFEITS)
    enqueue(Kind.LADDER, [NewPair([kind, mean]), NewPair([mean, broken])])
    work()
    assert f"{mean} 250 : 0" in words(client.get("/matches/")).replace(", open match", "")
    spoiled = client.get(f"/api/v1/matches/?version={broken.pk}").json()["results"][0]
    assert [(each["forfeit"], each["counts"]) for each in spoiled["finishes"]] == [
        ("illegal", True),
        (None, False),
    ]
    assert "the other scores do not count" in client.get(spoiled["url"]).text
    page = words(client.get(mean.bot.get_absolute_url()))
    assert "Lowest250Median250Highest250" in page.replace(" ", "")


def test_one_seat_plays_one_match_on_each_seed_and_its_forfeit_is_no_draw(client, work):
    sound, broken = bots("2048", FIRST, make.FORFEITS)
    enqueue(Kind.LADDER, [NewPair([sound]), NewPair([sound]), *[NewPair([broken])] * 10])
    work()
    assert Match.objects.count() == Pair.objects.values("seed").distinct().count() == 12
    counts = [len(listed(client, f"version={broken.pk}&result={r}")) for r in ("draw", "loss")]
    assert counts == [0, 10]
    assert [each.status for each in Version.objects.order_by("pk")] == ["active", "standby"]
    page = words(client.get(Match.objects.first().get_absolute_url()))
    assert f"{sound} scored" in page
    assert "Played to the end" in page
    assert "Same dice" not in page
    assert "Rivals" not in client.get(sound.bot.get_absolute_url()).text


def test_a_download_has_columns_for_as_many_seats_as_its_matches_have(client, work):
    (alone,), four = bots("2048", FIRST), bots("tron", FIRST, FIRST, LAST, LAST)
    enqueue(Kind.CHALLENGE, [NewPair(four), NewPair([alone])])
    work()
    solo, *_, tron = rows(client.get("/api/v1/matches/?format=csv"))
    assert (tron["seat3_name"], solo["seat1_name"]) == (four[3].bot.name, "")
    assert float(solo["seat0_score"]) == alone.seats.get().score > 0
    assert rows(client.get("/matches/matches.csv"))[-1]["seat3"] == str(four[3])
    assert "seat2_name" not in rows(client.get("/api/v1/matches/?format=csv&game=twenty48"))[0]


def test_whoever_leaves_takes_their_output_and_waiting_matches_from_any_seat(client, work):
    lineup = bots("liars-dice", FIRST, FIRST, TIRES.format(seat=None))
    enqueue(Kind.LADDER, [NewPair(lineup)])
    work()
    (waiting,) = enqueue(Kind.LADDER, [NewPair(lineup)])
    assert Output.objects.count() == 3
    leaver = lineup[2].bot.owner
    name = leaver.username
    accounts.delete(leaver)
    assert not Output.objects.exists()
    assert set(waiting.matches.values_list("status", flat=True)) == {"cancelled"}
    logs = client.get("/api/v1/logs/").text
    assert (len(logs.splitlines()), f'"{name}"' in logs) == (3, False)
