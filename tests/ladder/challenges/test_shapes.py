"""Challenges with more than two seats, and by score."""

import pytest

from ladder.challenges import services
from ladder.challenges.models import Challenge
from ladder.matches.models import Pair
from ladder.roster.house import house_version
from ladder.roster.services import disable
from tests.support import make

pytestmark = pytest.mark.usefixtures("db", "example_games")

COOPERATES = "def act(turn):\n    return 'cooperate'\n"
DEFECTS = "def act(turn):\n    return 'defect'\n"
TIT_FOR_TAT = """
def act(turn):
    theirs = [action for seat, action in turn.events if seat != turn.seat]
    return theirs[-1] if theirs else "cooperate"
"""


@pytest.fixture(autouse=True)
def short_batches(monkeypatch):
    monkeypatch.setattr(services, "AHEAD", 2)


def start(game, *sources, **options):
    version, opponent = (make.version(game=game, source=source) for source in sources)
    return services.start(
        challenger=version.bot.owner, version=version, opponent=opponent, **options
    )


def shown(client, challenge):
    return client.get(f"/api/v1/challenges/{challenge.pk}/").json()


def test_with_four_seats_the_opponent_moves_round_and_only_the_two_are_compared(client, work):
    challenge = start("tron", make.RANDOM, make.FORFEITS, pairs=3)
    work()
    lineups = Pair.objects.order_by("pk").values_list("version_ids", flat=True)
    assert [lineup.index(challenge.opponent_id) for lineup in lineups] == [1, 2, 3]
    assert [lineup.count(house_version("tron", "random").pk) for lineup in lineups] == [2, 2, 2]
    answer = shown(client, challenge)
    assert [answer[key] for key in ("status", "wins", "draws", "losses")] == ["finished", 12, 0, 0]
    assert (answer["elo"] > 0, answer["lead"]) == (True, None)
    assert [result.points for result in challenge.results()] == [2, 2, 2]
    assert "3 of 3 seeds played" in client.get(challenge.get_absolute_url()).text


def test_by_score_a_bot_leads_although_it_never_outscores_its_opponent(client, work):
    for name in services.house_bots("dilemma"):
        disable(house_version("dilemma", name).bot)
    challenge = start("dilemma", TIT_FOR_TAT, DEFECTS, pairs=4)
    work()
    # Against tit for tat they score 150 and 54, and against the defector 49 and 50.
    assert list(challenge.scores()) == [(150, 54), (49, 50)] * 2
    answer = shown(client, challenge)
    assert (answer["status"], answer["finished_pairs"], answer["lead"]) == ("finished", 4, 47.5)
    assert [answer[key] for key in ("wins", "draws", "losses", "elo")] == [None] * 4
    page = client.get(challenge.get_absolute_url()).text
    assert "+47.5 <small>in score" in page
    assert "Elo" not in page


def test_a_seed_on_which_a_rival_forfeits_is_left_out(work):
    challenge = start("dilemma", COOPERATES, make.FORFEITS, pairs=2)
    work()
    # On the first seed their rival is the challenger, and on the second the bot that forfeits.
    assert (Challenge.objects.get().status, list(challenge.scores())) == ("finished", [(150, 0)])


def test_with_one_seat_both_play_the_same_seeds_until_it_is_clear(client, work):
    challenge = start("twenty48", make.RANDOM, make.FORFEITS, sequential=True)
    work()
    assert shown(client, challenge)["verdict"] == "stronger"
    pairs = list(Pair.objects.order_by("pk").values_list("seed", "version_ids"))
    assert [seed for seed, _ in pairs[::2]] == [seed for seed, _ in pairs[1::2]]
    assert len({seed for seed, _ in pairs}) == len(pairs) / 2
    assert [lineup for _, lineup in pairs[:2]] == [[challenge.version_id], [challenge.opponent_id]]


def test_the_form_counts_seeds_and_says_how_the_two_are_compared(client):
    client.force_login(make.version(game="tron").bot.owner)
    page = client.get("/challenges/new/?game=tron").text
    assert "A fixed number of seeds" in page
    assert "Each seed is played 4 times" in page
