import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from ladder.matches.models import Kind
from ladder.matches.queue import NewPair, enqueue
from ladder.ratings.leaderboard import leaderboard, rivals
from ladder.ratings.models import Rating, Tally
from ladder.ratings.services import refit
from tests.ladder.ratings.scores import house, score
from tests.support import make


@pytest.fixture
def played(work):
    """Real matches in both orders of ids, and an unrated pair."""
    greedy, other, loser = house(), make.version(), make.version(source=make.FORFEITS)
    make.pairs(greedy, other, 2)
    make.pairs(loser, greedy)
    make.pairs(other, loser)
    enqueue(Kind.CHALLENGE, [NewPair([greedy, loser])], flow="challenge")
    work()
    return greedy, other, loser


def test_the_workers_tallies_count_rated_matches_only_and_agree_with_a_recount(played, capsys):
    assert [(rival.wins, rival.losses) for rival in rivals(played[2])] == [(0, 2), (0, 2)]
    call_command("rebuild_ratings", "--check")
    assert "agree" in capsys.readouterr().out


def test_a_rebuild_mends_wrong_missing_and_invented_tallies_and_their_ratings(played):
    greedy, other, loser = played
    before = leaderboard("vanguard")
    Tally.objects.filter(second=other).update(wins=F("wins") + 7)
    Tally.objects.filter(first=other).delete()
    never_played = make.version(status="standby")
    score(greedy, never_played, wins=2)
    refit()
    Rating.objects.filter(version=loser).delete()

    with pytest.raises(
        CommandError, match="the tally has nothing, but the matches have 2 won"
    ) as e:
        call_command("rebuild_ratings", "--check")
    assert str(e.value).count("the tally has") == 3

    call_command("rebuild_ratings")
    call_command("rebuild_ratings", "--check")
    assert leaderboard("vanguard") == before
    assert not Rating.objects.filter(version=never_played).exists()
