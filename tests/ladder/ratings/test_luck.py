"""The site takes the luck out of real matches, and says so."""

import pytest
from django.core.management import call_command

from bots.analyst import Luck, luck_of
from bots.house import house_bundle
from engine import load_game
from ladder.challenges import services as challenges
from ladder.matches.logs import log_of
from ladder.matches.models import Kind, Match
from ladder.matches.queue import NewPair, enqueue
from ladder.ratings.leaderboard import leaderboard, rivals
from ladder.ratings.maths.pairs import PairResult
from ladder.ratings.maths.sequential import Evidence
from ladder.ratings.models import Ladder, Tally
from ladder.ratings.services import refit
from ladder.work import store as storing
from tests.support import make, one_pair

pytestmark = pytest.mark.django_db

GAME = "nine-nations"
PAIRS = 24


@pytest.fixture(scope="module")
def played(arena):
    """The legs of some pairs of `greedy` against itself, always from the same seeds."""
    game, bundles = load_game(GAME), [house_bundle(GAME, "greedy")] * 2
    return [[arena.play(game, bundles, f"{pair} {leg}") for leg in (0, 1)] for pair in range(PAIRS)]


@pytest.fixture
def bots():
    return make.version(game=GAME), make.version(game=GAME)


def store(played):
    for pair, legs in zip(iter(one_pair.claim, None), played, strict=False):
        one_pair.store(pair, legs)
    challenges.advance_all()
    refit()


def margins():
    return [row.elo_high - row.elo for row in leaderboard(GAME)]


def test_the_ladder_is_surer_for_it_until_the_operator_switches_it_off(
    played, bots, settings, client
):
    make.pairs(*bots, PAIRS // 2)
    make.pairs(*bots[::-1], PAIRS // 2)
    store(played)
    narrow, [rival] = margins(), rivals(bots[0])
    assert rival.wins + rival.draws + rival.losses == 2 * PAIRS
    assert "the luck taken out" in client.get(f"/games/{GAME}/").text

    settings.LUCK = False
    refit()
    assert narrow[0] < 0.9 * margins()[0]
    assert "the luck taken out" not in client.get(f"/games/{GAME}/").text


def test_a_rebuild_under_a_new_model_gives_the_same_figures(played, bots, monkeypatch):
    make.pairs(*bots, 3)
    make.pairs(*bots[::-1], 9)
    store(played)
    match = Match.objects.first()
    assert Luck(match.luck_model, match.luck) == luck_of(log_of(match))
    before = leaderboard(GAME), list(Match.objects.order_by("id").values("luck", "luck_model"))

    monkeypatch.setattr(storing, "luck_of", lambda log: Luck("a newer model", 0.4))
    call_command("rebuild_ratings", "--check")
    call_command("rebuild_ratings")
    assert Ladder.objects.of(GAME).uses_luck
    assert (
        leaderboard(GAME),
        list(Match.objects.order_by("id").values("luck", "luck_model")),
    ) == before


def test_a_challenge_shows_its_real_score_beside_a_lead_without_luck(played, bots, client):
    own, rival = bots
    challenge = challenges.start(challenger=own.bot.owner, version=own, opponent=rival, pairs=PAIRS)
    store(played)
    plain = Evidence.of(PairResult(result.points) for result in challenge.results()).estimate()
    shown = client.get(f"/api/v1/challenges/{challenge.pk}/").json()
    luck = sum(luck_of(first.log).luck - luck_of(second.log).luck for first, second in played)
    assert shown["wins"] + shown["draws"] + shown["losses"] == 2 * PAIRS
    assert shown["luck"] == pytest.approx(luck, abs=0.01)
    assert shown["elo_high"] - shown["elo_low"] < 0.9 * (plain.high - plain.low)
    assert "the luck taken out" in client.get(challenge.get_absolute_url()).text


def test_no_luck_is_measured_in_a_tournament_or_when_it_is_switched_off(played, bots, settings):
    enqueue(Kind.TOURNAMENT, [NewPair(bots)])
    store(played)
    settings.LUCK = False
    make.pairs(*bots)
    store(played)
    assert list(Match.objects.finished().values_list("luck", flat=True)) == [None] * 4


def test_a_model_that_fails_costs_no_result(played, bots, monkeypatch):
    monkeypatch.setattr(storing, "luck_of", lambda log: 1 / 0)
    make.pairs(*bots)
    store(played)
    tally = Tally.objects.get()
    assert (tally.wins + tally.draws + tally.losses, tally.measured_pairs) == (2, 0)
