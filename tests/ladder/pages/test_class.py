"""The class table, and the leaders on the home page."""

import codecs
import csv

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ladder.ratings.models import Rating
from tests.support import make

pytestmark = pytest.mark.django_db


def rated(version, elo, provisional=False):
    figures = {"elo": elo, "elo_low": elo - 50, "elo_high": elo + 50, "matches": 122}
    Rating.objects.create(version=version, provisional=provisional, **figures)
    return version


def test_each_member_has_a_row_with_their_best_bot_or_why_they_have_none(client):
    ada, bob, cy, _ = map(make.user, ["ada", "Bob", "cy", "dee"])
    rated(make.version(ada, "weak"), 1400)
    rated(make.version(ada, "=Ñandú"), 1612.3456789)
    rated(make.version(ada, "retired", status="standby"), 1900)
    make.version(bob, status="rejected")
    make.version(cy, game="nine-nations")
    client.force_login(make.user("teacher", is_staff=True))

    page = client.get("/class/").text
    assert "3 of 4 have no working Vanguard bot yet" in page
    assert "1562 to 1662" in page
    assert "3 of 4 have no working Nine Nations" in client.get("/class/?game=nine-nations").text
    assert client.get("/class/?game=chess").status_code == 400

    content = client.get("/class/vanguard.csv").content
    assert content.startswith(codecs.BOM_UTF8)
    rows = list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    assert [(row["member"], row["working_bot"], row["state"]) for row in rows] == [
        ("ada", "yes", "on the ladder"),
        ("Bob", "no", "rejected"),
        ("cy", "no", "no upload"),
        ("dee", "no", "no upload"),
        ("teacher", "no", "no upload"),
    ]
    best = rows[0]
    assert (best["bot"], best["elo"], best["elo_low"]) == ("ada/=Ñandú", "1612.35", "1562.35")
    assert [bool(row["last_upload (UTC)"]) for row in rows[:3]] == [True, True, False]


def test_the_table_takes_no_more_queries_for_a_larger_class(client):
    client.force_login(make.user(is_staff=True))
    counts = []
    for _ in range(2):
        rated(make.version(), 1500)
        with CaptureQueriesContext(connection) as queries:
            client.get("/class/")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_home_page_leads_with_the_strongest_bot_although_it_is_provisional(client):
    for _ in range(5):
        rated(make.version(), 1500)
    rated(make.version(name="strongest"), 1665, provisional=True)
    _, leaders = client.get("/").context["boards"][0]
    assert (len(leaders), leaders[0].name) == (5, "strongest")


@pytest.mark.parametrize(
    ("games", "words"),
    [("vanguard", "that play Vanguard."), ("vanguard,nine-nations", "dice games with secrets")],
)
def test_the_home_page_speaks_of_the_games_that_the_site_has(client, monkeypatch, games, words):
    monkeypatch.setenv("ESCALERA_GAMES", games)
    assert words in client.get("/").text
    assert client.get("/games/").text.count("Leaderboard") == len(games.split(","))
