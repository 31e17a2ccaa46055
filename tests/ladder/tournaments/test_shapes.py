"""Tournaments of games with one seat, with more than two, and with scores."""

import random
import re
from collections import Counter
from itertools import combinations

import pytest

from engine.outcome import Finish
from ladder.accounts.models import User
from ladder.core.errors import Refused
from ladder.matches import queue
from ladder.matches.models import Pair, Seat, Status
from ladder.roster import services as roster
from ladder.tournaments import services
from ladder.tournaments.rules import heats, round_robin, standings
from ladder.tournaments.rules.series import Decided, Tally
from tests.ladder.tournaments import cups
from tests.support import make
from tests.support.examples import KINDS, example_path

pytestmark = pytest.mark.django_db

HEAT_FORMATS = ["round-robin", "swiss", "single-elimination"]
ALWAYS = "def act(turn):\n    return {!r}\n"


@pytest.fixture(autouse=True)
def games(monkeypatch):
    monkeypatch.setenv("ESCALERA_GAMES", ",".join(["vanguard", *map(example_path, KINDS)]))


def tron(count, owner=None):
    return [make.version(owner, game="tron") for _ in range(count)]


def finish(pairs, strongest_first):
    """Each match ends in that order, with the house last."""
    seats = Seat.objects.filter(match__pair__in=list(pairs.queued()))
    seats.update(place=len(strongest_first) + 1)
    for place, version in enumerate(strongest_first, start=1):
        seats.filter(version=version).update(place=place)
    queue.move(pairs.queued(), Status.FINISHED)


def play_out(cup, strongest_first):
    while cups.pairs_of(cup).queued().exists():
        finish(cups.pairs_of(cup), strongest_first)
        services.advance_all()
    return cups.look(cup)


def scores(overview):
    return [(row.entry.version, row.standing.score) for row in overview.standings]


@pytest.mark.parametrize(
    ("game", "format", "message"),
    [
        ("twenty48", "single-elimination", "ranked by score.* Choose round-robin."),
        ("dilemma", "swiss", "ranked by score"),
        ("tron", "double-elimination", "has 4 seats.* round-robin or swiss or single-elimination"),
    ],
)
def test_a_format_that_cannot_apply_is_refused_with_those_that_can(game, format, message):
    with pytest.raises(Refused, match=message):
        cups.opened(format, game=game)
    cup = cups.opened(format)
    with pytest.raises(Refused, match=message):
        services.amend(user=cup.organiser, tournament=cup, game=game)


def test_a_site_with_only_a_puzzle_offers_no_knock_out(client, monkeypatch):
    monkeypatch.setenv("ESCALERA_GAMES", example_path("2048"))
    client.force_login(cups.organiser())
    options = re.findall(r'<option value="([^"]+)"', client.get("/tournaments/new/").text)
    assert options == ["twenty48", "round-robin"]


@pytest.mark.parametrize("format", HEAT_FORMATS)
def test_the_strongest_wins_from_the_last_seed_and_one_owners_entries_never_meet(client, format):
    field = [*tron(2, make.user()), *tron(5)]
    overview = play_out(cups.started(format, field, game="tron"), field[::-1])
    assert [entry.version for entry in overview.champions] == [field[-1]]
    for pair in Pair.objects.with_lineups():
        owners = Counter(each.bot.owner for each in pair.lineup if not each.bot.owner.is_house)
        assert (len(pair.lineup), max(owners.values())) == (4, 1)
    address = overview.tournament.get_absolute_url()
    assert "Champion" in client.get(address).text
    shown = client.get(f"/api/v1{address}").json()
    assert shown["standings"][0]["version_id"] == field[-1].pk
    assert max(len(series["versions"]) for series in shown["series"]) > 2


@pytest.mark.parametrize("format", HEAT_FORMATS)
def test_a_teacher_who_owns_every_bot_gets_a_whole_order(format):
    field = tron(4, make.user())
    overview = play_out(cups.started(format, field, game="tron"), field[::-1])
    assert [(row.rank, row.entry.version) for row in overview.standings] == [
        *enumerate(field[::-1], start=1)
    ]


def test_neither_copies_nor_bots_that_lose_on_purpose_give_their_owner_anything():
    def points(*, copies=0, losers=0):
        main, *others = tron(1 + copies + losers, make.user())
        rivals = tron(4)
        cup = cups.started("round-robin", [main, *others, *rivals], game="tron")
        overview = play_out(cup, [*rivals[:2], main, *others[:copies], *rivals[2:]])
        taken = {row.entry.version: row.standing.points for row in overview.standings}
        return [taken[each] for each in (*rivals[:2], main, *rivals[2:])]

    assert points() == points(copies=2) == [4, 3, 2, 1, 0]
    assert points(losers=1) == [4, 3, 2, 1.5, 0.5]


def test_a_team_is_one_owner_and_a_later_change_of_teams_moves_no_figure():
    team = make.user()
    field = [*tron(1, team), *tron(1, make.user(team=team)), *tron(2)]
    cup = cups.started("round-robin", field, game="tron")
    before = play_out(cup, field).standings
    assert [row.standing.points for row in before] == [2, 2, 1, 0]
    User.objects.update(team=None)
    assert cups.look(cup).standings == before


def test_in_a_knock_out_a_second_entry_wins_its_owner_no_bye():
    assert heats.knock_out({1: "a", 2: "b", 3: "c", 4: "a"}, 4) == [[1, 3], [2, 4]]
    assert heats.knock_out({1: "a", 2: "b", 3: "a"}, 4) == [[1, 3], [2]]


def test_a_level_heat_plays_on_and_then_goes_to_the_higher_seeds():
    overview = play_out(cups.started("single-elimination", tron(8), game="tron"), [])
    assert [(line.fixture.players, line.fixture.winners) for line in overview.lines] == [
        ([1, 4, 5, 8], [1, 4]),
        ([2, 3, 6, 7], [2, 3]),
        ([1, 2, 3, 4], [1]),
    ]
    assert {line.fixture.tally.matches for line in overview.lines} == {16}


@pytest.mark.parametrize("format", HEAT_FORMATS)
def test_a_heat_goes_on_without_a_bot_that_is_disabled(format):
    field = tron(4)
    cup = cups.started(format, field, game="tron", pairs=3)
    finish(Pair.objects.filter(pk=cups.pairs_of(cup).earliest("id").pk), field)
    roster.disable(field[0].bot)
    services.advance_all()
    overview = play_out(cup, field)
    assert [row.entry.version for row in overview.standings] == [*field[1:], field[0]]
    assert (overview.lines[0].fixture.tally.matches, cup.status) == (12, "finished")


def test_a_bot_that_is_disabled_in_its_heat_is_no_longer_in(client):
    field = tron(4)
    cup = cups.started("single-elimination", field, game="tron")
    roster.disable(field[0].bot)
    services.advance_all()
    assert client.get(cup.get_absolute_url()).text.count("still in") == 3
    rows = client.get(f"/api/v1/tournaments/{cup.pk}/standings/").json()["results"]
    assert [row["rank"] for row in rows] == [None, None, None, 4]


def test_a_swiss_has_no_rounds_for_a_bot_that_was_disabled_before_it_began():
    field = [make.version() for _ in range(3)]
    cup = cups.opened("swiss", field)
    roster.disable(field[0].bot)
    services.start(user=cup.organiser, tournament=cup)
    assert (len(cups.play_out(cup).lines), cup.rounds) == (1, 1)


def test_in_the_dilemma_the_highest_score_wins_and_not_the_most_matches(client, work):
    grudge = (
        "def act(turn):\n"
        "    past = turn.view['rounds']\n"
        "    return 'defect' if any('defect' in each for each in past) else 'cooperate'\n"
    )
    hawk = make.version(game="dilemma", source=ALWAYS.format("defect"))
    doves = [make.version(game="dilemma", source=grudge) for _ in range(2)]
    cup = cups.started("round-robin", [hawk, *doves], game="dilemma")
    work()
    overview = cups.look(cup)
    assert [entry.version for entry in overview.champions] == doves
    own = Seat.objects.filter(version=hawk)
    assert {seat.place for seat in own} == {1}
    assert scores(overview)[-1] == (hawk, own[0].score)
    assert "mean score" in client.get(overview.lines[0].fixture.get_absolute_url()).text


def test_alone_all_play_the_same_dice_and_a_forfeit_scores_worst(work):
    first_action = "def act(turn):\n    return turn.actions[0]\n"
    sources = [make.FORFEITS, first_action, first_action]
    broken, *twins = (make.version(game="twenty48", source=source) for source in sources)
    cup = cups.started("round-robin", [broken, *twins], game="twenty48", pairs=2)
    work()
    played = Seat.objects.filter(version=twins[0]).values_list("score", flat=True)
    assert scores(cups.look(cup)) == [*((twin, sum(played) / 2) for twin in twins), (broken, 0)]
    assert sorted(Counter(Pair.objects.values_list("seed", flat=True)).values()) == [3, 3]


def test_by_score_each_rival_owner_weighs_the_same_and_a_crash_is_no_gift():
    def series(players, *finishes):
        return Decided(1, 0, players, [], tally=Tally.of([finishes]))

    played = [
        series([1, 2], Finish(1, 10), Finish(2, 0)),
        series([1, 3], Finish(1, 30), Finish(2, 0)),
        series([1, 4], Finish(1, 100), Finish(2, 8)),
        series([1, 5], Finish(1, 999, counts=False), Finish(2, -1, "crash")),
        series([6, 5], Finish(1, 5, counts=False), Finish(2, -1, "crash")),
    ]
    table = standings.by_score(6, played, dict(enumerate("abbcde", start=1)))
    assert [(row.seed, row.score) for row in table] == [
        *[(1, 60), (4, 8), (6, 5), (2, 0), (3, 0), (5, -1)]
    ]


@pytest.mark.parametrize("seats", [2, 3, 4, 8])
def test_whoever_owns_the_entries_heats_keep_them_apart_and_all_rivals_meet(seats):
    chance = random.Random(seats)
    for players in range(2, 25):
        seeds = range(1, players + 1)
        owners = heats.kept_apart({seed: chance.randrange(players) for seed in seeds})
        league = []
        while drawn := round_robin.heats(owners, seats, league):
            league += drawn
        met = {two for heat in league for two in combinations(heat, 2)}
        assert met == {two for two in combinations(seeds, 2) if owners[two[0]] != owners[two[1]]}
        if seats > 2:
            byes = [heat[0] for heat in heats.knock_out(owners, seats) if len(heat) == 1]
            [(largest, entries)] = Counter(owners.values()).most_common(1)
            assert byes == [s for s in seeds if 2 * entries > players and owners[s] != largest]
        first = heats.balanced(owners, seats)
        for drawn in (first, heats.by_standing(seeds, owners, seats, first)):
            assert sorted(seed for heat in drawn for seed in heat) == [*seeds]
            assert len(drawn) < players
            assert all(len({owners[seed] for seed in heat}) == len(heat) <= seats for heat in drawn)
