import csv
import html
import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from engine import GAMES
from ladder.challenges import services as challenges
from ladder.core.spreadsheet import csv_response
from ladder.matches.models import Match
from ladder.ratings.seasons import close_season
from ladder.ratings.services import refit
from tests.ladder.api.calling import error
from tests.ladder.api.results import finished_pairs
from tests.ladder.ratings.scores import score
from tests.support import make


def table(answer):
    assert answer["Content-Type"] == "text/csv; charset=utf-8"
    return list(csv.DictReader(io.StringIO(answer.getvalue().decode(), newline="")))


def matches_of(*pairs):
    return list(Match.objects.filter(pair__in=pairs).order_by("-id").values_list("id", flat=True))


@pytest.fixture
def rated(mine, rival):
    score(mine, rival, wins=300, losses=100)
    make.version(name="=1+1")
    refit()


def test_the_games_are_listed(visitor):
    assert tuple(game["name"] for game in visitor.all("games/")) == GAMES


def test_the_leaderboard_has_the_same_rows_whole_in_pages_and_as_csv(visitor, rated):
    rows = visitor.all("games/vanguard/leaderboard/")
    assert [(r["rank"], r["name"]) for r in rows] == [(1, "climber"), (2, "wall"), (None, "=1+1")]
    assert rows[0]["elo_low"] < rows[0]["elo"] < rows[0]["elo_high"]
    assert visitor.all("games/vanguard/leaderboard/?limit=1") == rows
    sheet = table(visitor.get("games/vanguard/leaderboard/?format=csv"))
    assert sheet == table(visitor.get("games/vanguard/leaderboard/", HTTP_ACCEPT="text/csv"))
    assert sheet[0] == {name: "" if it is None else str(it) for name, it in rows[0].items()}
    assert (sheet[2]["rank"], sheet[2]["name"]) == ("", "'=1+1")


def test_a_season_keeps_the_leaderboard_as_it_was(visitor, rated):
    rows = visitor.all("games/vanguard/leaderboard/")
    season = close_season(game="vanguard", name="Autumn", standby=True)
    assert visitor.ids("seasons/?game=vanguard") == [season.pk]
    assert visitor.ids("seasons/?game=nine-nations") == []
    assert visitor.all(f"seasons/{season.pk}/standings/") == rows
    assert visitor.all("games/vanguard/leaderboard/") == []


def test_a_version_has_rivals_and_its_bot_a_history(visitor, rated, mine):
    [met] = visitor.all(f"versions/{mine.pk}/rivals/")
    assert (met["name"], met["wins"], met["losses"]) == ("wall", 300, 100)
    latest = visitor.all(f"bots/{mine.bot_id}/history/")[-1]
    assert latest["elo"] == visitor.read(f"versions/{mine.pk}/")["rating"]["elo"]


def test_bots_are_filtered_by_game_and_owner(visitor, owner, mine, rival):
    second = make.version(owner.user, game="nine-nations")
    assert visitor.ids("bots/?limit=1") == [second.bot_id, rival.bot_id, mine.bot_id]
    assert visitor.ids("bots/?owner=author&game=vanguard") == [mine.bot_id]


def test_each_filter_picks_its_matches(visitor, owner, mine, rival):
    [played] = finished_pairs(mine, rival)
    newer = make.version(owner.user, "climber")
    challenge = challenges.start(challenger=owner.user, version=newer, opponent=rival, pairs=1)
    asked = challenge.series.pairs.get()
    [elsewhere] = make.pairs(make.version(game="nine-nations"), make.version(game="nine-nations"))
    for query, pairs in {
        "game=nine-nations": [elsewhere],
        "status=finished": [played],
        "status=queued&game=vanguard": [asked],
        "status=failed": [],
        "kind=ladder": [played, elsewhere],
        f"bot={mine.bot_id}": [played, asked],
        f"version={mine.pk}": [played],
        f"challenge={challenge.pk}": [asked],
        f"series={challenge.series_id}": [asked],
    }.items():
        assert visitor.ids(f"matches/?limit=1&{query}") == matches_of(*pairs), query
        logged = matches_of(played) if played in pairs else []
        assert [log["id"] for log in reversed(visitor.logs(query))] == logged, query


@pytest.mark.parametrize("route", ["matches/", "logs/"])
def test_an_unknown_filter_value_is_an_error(visitor, route):
    queries = ["game=chess", "game=", "status=done", "kind=check", "limit=0", "limit=10001"]
    queries += ["game=vanguard&game=vanguard", "after=-1", "before=x", "format=xml"]
    for name in ("bot", "version", "tournament", "challenge", "series"):
        queries += [f"{name}={value}" for value in (99, 0, 2**40, 2**64, "x", "")]
    for query in queries:
        assert error(visitor.get(f"{route}?{query}")) == (400, "invalid", query.split("=")[0])


def test_an_unknown_owner_is_an_error(visitor):
    assert error(visitor.get("bots/?owner=nobody")) == (400, "invalid", "owner")


def test_paging_gives_each_match_once_while_new_ones_come(visitor, mine, rival):
    pairs = make.pairs(mine, rival, 3)
    first = visitor.read("matches/?limit=3")
    make.pairs(mine, rival, 2)
    rest = visitor.read(first["next"])
    assert [match["id"] for match in first["results"] + rest["results"]] == matches_of(*pairs)
    assert rest["next"] is None


def test_the_csv_of_matches_has_them_all(visitor, mine, rival, monkeypatch):
    monkeypatch.setattr("ladder.matches.export.CSV_BATCH", 4)
    pairs = finished_pairs(mine, rival, 3)
    sheet = table(visitor.get(f"matches/?format=csv&bot={mine.bot_id}"))
    assert [int(row["id"]) for row in sheet] == matches_of(*pairs)
    last = sheet[-1]
    assert (last["seat0_name"], last["seat1_owner"], last["winner"]) == ("climber", "rival", "1")


def test_the_list_page_links_to_a_csv_of_what_it_lists(visitor, owner, mine, rival):
    challenge = challenges.start(challenger=owner.user, version=mine, opponent=rival, pairs=1)
    make.pairs(mine, rival)
    page = visitor.get(f"/matches/?status=queued&game=&series={challenge.series_id}").text
    link = html.unescape(re.search(r'href="([^"]*)" download>Download as CSV', page)[1])
    assert len(table(visitor.get(link))) == 2


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        *[(text, f"'{text}") for text in ("=1", "+1", "-1", "@a", " =1", "＝1", '"=1')],
        ("a;=1", "a;'=1"),
        ('a "b", c-d', 'a "b", c-d'),
        (-1.5, "-1.5"),
    ],
)
def test_no_cell_is_a_formula(value, cell):
    assert table(csv_response("a.csv", ["x"], [{"x": value}])) == [{"x": cell}]


@pytest.mark.parametrize(
    "path", ["bots/", "matches/", "logs/", "challenges/", "games/vanguard/leaderboard/"]
)
def test_a_longer_list_takes_no_more_queries(owner, rival, path, settings):
    settings.QUOTA_OPEN_CHALLENGES = 10

    def queries_after_adding(count):
        for _ in range(count):
            version = make.version(owner.user)
            make.version(owner.user, version.bot.name, status="checking")
            challenges.start(challenger=owner.user, version=version, opponent=rival, pairs=1)
            finished_pairs(version, rival)
        with CaptureQueriesContext(connection) as queries:
            assert owner.get(path).status_code == 200
        return len(queries)

    assert queries_after_adding(1) == queries_after_adding(3)
