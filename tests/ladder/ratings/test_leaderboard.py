import re

import pytest

from ladder.ratings.leaderboard import leaderboard, rank_of, rivals, strongest
from ladder.ratings.models import Ladder, Rating
from ladder.ratings.services import refit
from ladder.roster import services as roster
from ladder.roster.models import Version
from tests.ladder.ratings.scores import house, score, statements
from tests.support import make

pytestmark = pytest.mark.django_db


@pytest.fixture
def trio():
    greedy, strong, weak = house(), make.version(name="Ñandú"), make.version(name="50%_off")
    score(strong, greedy, wins=300, losses=100)
    score(greedy, weak, wins=250, draws=100, losses=50)
    refit()
    return greedy, strong, weak


def test_rows_are_ranked_by_elo_and_a_draw_is_half_a_win(trio):
    rows = leaderboard("vanguard")
    assert [(row.rank, row.name, row.matches) for row in rows] == [
        (1, "Ñandú", 400),
        (2, "greedy", 800),
        (3, "50%_off", 400),
    ]
    assert [row.elo for row in rows] == pytest.approx([1691, 1500, 1309], abs=0.5)
    assert all(row.elo_low < row.elo < row.elo_high for row in rows)
    assert Ladder.objects.of("vanguard").scale_margin == pytest.approx(rows[1].elo_high - 1500)


def test_a_new_version_takes_its_bots_row_at_once_without_a_rank(trio):
    bot = trio[1].bot
    newer = make.version(bot.owner, bot.name)
    rows = leaderboard("vanguard")
    assert [(row.rank, row.provisional) for row in rows] == [(1, False), (2, False), (None, True)]
    assert (rows[2].version_id, rows[2].version_number, rows[2].matches) == (newer.pk, 2, 0)


def test_a_withdrawn_bot_leaves_no_gap_and_returns_with_its_rating(trio):
    strong = trio[1]
    roster.withdraw(user=strong.bot.owner, bot=strong.bot)
    assert [row.rank for row in leaderboard("vanguard")] == [1, 2]
    refit()
    roster.activate(user=strong.bot.owner, version=strong)
    assert leaderboard("vanguard")[0].version_id == strong.pk


def test_a_versions_rank_is_that_of_its_row(trio):
    greedy, strong, weak = trio
    tied, gone = make.version(name="tied"), make.version(name="gone")
    score(tied, greedy, wins=100, losses=300)
    score(gone, greedy, wins=350, losses=50)
    score(make.version(name="lucky"), strong, wins=4)
    refit()
    Rating.objects.filter(version__in=[weak, tied]).update(elo=1300)
    roster.withdraw(user=gone.bot.owner, bot=gone.bot)
    make.version(name="unrated")
    ranks = {version.pk: rank_of(version) for version in Version.objects.all()}
    assert [ranks[each.pk] for each in (strong, greedy, weak, tied)] == [1, 2, 3, 4]
    assert ranks == {gone.pk: None} | {row.version_id: row.rank for row in leaderboard("vanguard")}


def test_a_lucky_start_is_listed_after_the_ranked_bots(trio):
    score(make.version(name="lucky"), trio[1], wins=4)
    refit()
    last = leaderboard("vanguard")[-1]
    assert (last.name, last.rank) == ("lucky", None)
    assert last.elo > 1800


def test_the_strongest_include_a_provisional_leader_but_not_a_lucky_start(trio):
    score(make.version(name="leader"), trio[1], wins=119, losses=3)
    score(make.version(name="lucky"), trio[1], wins=4)
    refit()
    top = strongest("vanguard", 2)
    assert [(row.name, row.provisional) for row in top] == [("leader", True), ("Ñandú", False)]


def test_the_pages_download_opens_in_a_spreadsheet(trio, client):
    header, best, *_ = client.get("/games/vanguard/leaderboard.csv").content.decode().splitlines()
    assert header == "\ufeffrank,owner,name,version_number,elo,elo_low,elo_high,matches,provisional"
    assert re.fullmatch(r"1,user\d+,Ñandú,1,(1\d{3}(\.\d\d?)?,){3}400,no", best)


def test_equal_ratings_keep_the_order_of_their_versions():
    made = [make.version().pk for _ in range(5)]
    refit()
    assert [row.version_id for row in leaderboard("vanguard")] == made


@pytest.mark.parametrize(
    ("search", "ranks"),
    [
        (" ñANDÚ ", [1]),
        ("HOUSE", [2]),
        ("house/greedy", [2]),
        ("%_", [3]),
        ("nobody", []),
        ("", [1, 2, 3]),
    ],
)
def test_a_search_keeps_the_ranks_of_the_whole_board(trio, client, search, ranks):
    page = client.get("/games/vanguard/", {"q": search}).context["page"]
    assert [row.rank for row in page] == ranks


def test_each_game_has_its_own_board(trio):
    other = make.version(game="nine-nations")
    assert [row.version_id for row in leaderboard("nine-nations")] == [other.pk]
    assert len(leaderboard("vanguard")) == 3


def test_results_against_rivals_are_seen_from_the_version_asked_about(trio):
    greedy, strong, weak = trio
    score(weak, strong, wins=1, losses=3)
    assert [(r.version_id, r.wins, r.draws, r.losses, r.score) for r in rivals(strong)] == [
        (greedy.pk, 300, 0, 100, 0.75),
        (weak.pk, 3, 0, 1, 0.75),
    ]
    assert (rivals(weak)[0].owner, rivals(weak)[0].elo) == ("house", 1500)


def test_the_most_played_rivals_come_first_and_the_older_of_equals(trio):
    greedy, strong, weak = trio
    late, later = make.version(), make.version()
    for rival, matches in ((later, 4), (late, 4), (strong, 2)):
        score(weak, rival, wins=matches, losses=0)
    found = [rival.version_id for rival in rivals(weak, most=3)]
    assert found == [greedy.pk, late.pk, later.pk]


def test_the_board_and_the_rivals_take_one_query_each(trio):
    assert statements(lambda: leaderboard("vanguard")) == ["SELECT"]
    assert len(statements(lambda: rivals(trio[0]))) == 1
