"""Ratings stay honest when bots repeat themselves, and when a game changes or goes."""

import pytest
from django.core.management import call_command

from bots.arena import Arena
from ladder.challenges import services as challenges
from ladder.copies.services import take_up_games
from ladder.core.errors import Refused
from ladder.matches.models import Match, Pair
from ladder.ratings.leaderboard import leaderboard, rivals
from ladder.ratings.models import Rating, RatingPoint, Tally
from ladder.ratings.services import refit, top_up
from ladder.work.play import play
from tests.ladder.ratings.scores import house
from tests.support import make, one_pair

pytestmark = pytest.mark.django_db

TAKES_ONE = "def act(turn):\n    return '1'\n"
PERFECT = "def act(turn):\n    return str(turn.view['left'] % 3 or 1)\n"


def play_queue():
    """In an arena of its own, since the game's file is new."""
    with Arena() as arena:
        while pair := one_pair.claim():
            one_pair.store(pair, play(arena, pair))
    refit()


@pytest.fixture
def bots(offer):
    """The stronger wins both matches of a pair, always in the same way. They have played one."""
    strong = make.version(game="heap", source=PERFECT)
    weak = house("random", game="heap", source=TAKES_ONE)
    take_up_games(write=True)
    make.pairs(strong, weak)
    play_queue()
    return strong, weak


def challenge(strong, weak, pairs=1):
    return challenges.start(challenger=strong.bot.owner, version=strong, opponent=weak, pairs=pairs)


def figures():
    return [(row.elo, row.elo_low, row.elo_high) for row in leaderboard("heap")]


def test_without_a_greedy_random_pins_the_scale(bots, client):
    assert Rating.objects.get(version=bots[1]).elo == 1500 < Rating.objects.get(version=bots[0]).elo
    assert "The house bot random is always 1500" in client.get("/games/heap/").text


def test_repeats_are_listed_as_results_but_narrow_no_interval(bots, client):
    before = figures()
    make.pairs(*bots, 2)
    make.pairs(*bots[::-1])
    once, often = challenge(*bots), challenge(*bots, pairs=3)
    play_queue()
    assert (rivals(bots[0])[0].wins, Tally.objects.get().repeats) == (8, 6)
    assert figures() == [pytest.approx(row, abs=0.1) for row in before]
    call_command("rebuild_ratings", "--check")

    assert often.evidence().estimate() == pytest.approx(once.evidence().estimate())
    assert "4 of these matches repeated" in client.get(often.get_absolute_url()).text
    assert client.get("/games/heap/balance/").context["balance"].matches == 2


def test_new_rules_start_afresh_and_the_old_ratings_return_with_the_old_rules(bots, offer):
    strong, weak = bots
    retired = make.version(game="heap", source=TAKES_ONE, status="standby")
    make.pairs(retired, weak)
    play_queue()
    before, unfinished = figures(), challenge(*bots)
    make.pairs(*bots)

    offer(heap=7, rules=2)
    take_up_games(write=True)
    challenges.advance_all()
    refit()
    assert not Pair.objects.open().exists()
    unfinished.refresh_from_db()
    assert unfinished.cancel_reason == "rules-changed"
    assert [row.matches for row in leaderboard("heap")] == [0, 0]
    assert not Rating.objects.filter(version=retired).exists()
    assert (rivals(strong), list(RatingPoint.objects.of_bot(strong.bot_id))) == ([], [])

    make.pairs(*bots)
    play_queue()
    assert [row.matches for row in leaderboard("heap")] == [2, 2]
    call_command("rebuild_ratings", "--check")
    offer()
    refit()
    assert figures() == before


def test_a_game_that_is_gone_breaks_no_page_and_holds_up_no_other(bots, offer, client):
    orphan = challenge(*bots)
    assert top_up(40) > 0
    match = Match.objects.finished().first()
    make.version(), make.version()

    offer(gone=True)
    take_up_games(write=True)
    challenges.advance_all()
    refit()
    assert top_up(40) == Pair.objects.open().filter(game="vanguard").count() >= 6
    call_command("rebuild_ratings")

    assert "no longer has this game" in client.get(orphan.get_absolute_url()).text
    page = client.get(match.get_absolute_url()).text
    assert "cannot be replayed" in page
    assert "/games/heap/" not in page
    assert client.get(f"{match.get_absolute_url()}replay/").status_code == 409
    assert client.get("/challenges/").status_code == 200
    for address in ("/matches/", "/matches/?game=heap", "/api/v1/matches/?game=heap"):
        assert match.get_absolute_url() in client.get(address).text
    with pytest.raises(Refused, match="no longer has this game"):
        challenge(*bots)
