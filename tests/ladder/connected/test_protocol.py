"""A connected bot through the API, against the real lane."""

import random
from datetime import timedelta

import pytest
from django.utils import timezone

from engine import load_game
from engine.log import verify
from ladder.accounts import services as accounts
from ladder.accounts import tokens
from ladder.connected import clock, services
from ladder.matches.models import Pair
from ladder.ratings.maths.elo import expected_score
from ladder.ratings.maths.placing import Record, place
from ladder.ratings.models import Placing, Rating, Tally
from ladder.roster.house import house_version
from ladder.roster.models import ConnectedBot, Version
from ladder.tables import upkeep
from ladder.tables.models import Table
from tests.ladder.api.calling import Caller, error
from tests.ladder.tables.playing import act, running_lane, stay_idle
from tests.support import make
from tests.support.examples import KINDS, example_path
from tests.support.processes import wait_for

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def site(settings, monkeypatch):
    settings.CONNECTED = True
    games = ["vanguard", *map(example_path, [*KINDS, "auction"])]
    monkeypatch.setenv("ESCALERA_GAMES", ",".join(games))


class Client(Caller):
    def __init__(self, game="vanguard", user=None, name="deep"):
        super().__init__(user or make.user())
        self.made = self.post("connections/", {"game": game, "name": name}).json()
        self.about = f"connected-bots/{self.made['bot_id']}/"

    def call(self, route, **body):
        return self.post(f"connections/{self.made['id']}/{route}/", body)

    def poll(self, **body):
        return self.call("poll", **body).json()

    def move(self, turn, action=None):
        action = action or turn["actions"][-1]
        return self.call("moves", match=turn["match"], number=turn["number"], action=action)


def rival(game="vanguard", **options):
    version = make.version(game=game, **options)
    Rating.objects.create(
        version=version, elo=1600, elo_low=1580, elo_high=1620, matches=99, provisional=False
    )
    return version


@pytest.fixture
def client_to_move():
    rival()
    client = Client()
    [client.turn] = client.poll()["turns"]
    return client


def pass_seconds(seconds):
    for _ in range(seconds):
        Table.objects.update(ticked=timezone.now() - timedelta(seconds=2))
        clock.tick()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("game", ["tron", "dilemma", "liars-dice", "twenty48", "auction"])
def test_a_rated_match_of_each_shape_verifies_and_touches_nothing_of_the_ladder(game):
    house_version(game, "random")
    client, moves = Client(game), 0
    [match] = client.poll()["playing"]

    def is_over():
        nonlocal moves
        news = client.poll(rated=False)
        while news["turns"]:
            turn, moves = news["turns"][0], moves + 1
            assert Table.objects.get().referee().seed not in str(news)
            news = (
                client.move(turn) if moves < 6 else client.call("resign", match=match["id"])
            ).json()
        return not news["playing"]

    with running_lane():
        wait_for(is_over, "the match")
    log = client.read(f"tables/{match['id']}/log/")
    verify(log)
    assert log["players"][0] == {"name": "deep", "owner": client.user.username, "connected": True}
    assert client.read(client.about)["rating"]["matches"] == 1
    assert client.get(f"/connected/{client.made['bot_id']}/").status_code == 200
    assert client.get(f"/tables/{match['id']}/replay/").status_code == 200
    assert [model.objects.count() for model in (Pair, Tally, Rating)] == [0, 0, 0]


def test_a_turn_is_the_seats_own_and_is_told_again_until_it_is_answered(client_to_move):
    client, referee = client_to_move, Table.objects.get().referee()
    assert client.turn["view"] == referee.view(0)
    assert client.poll()["turns"] == [client.turn]
    assert Table.objects.count() == 1


def test_a_repeated_move_is_played_once_and_another_in_its_place_is_refused(client_to_move):
    client, turn = client_to_move, client_to_move.turn
    assert client.move(turn).json() == client.move(turn).json()
    assert error(client.move(turn, turn["actions"][0])) == (409, "conflict", "number")
    assert Table.objects.get().step == 1


def test_an_illegal_action_is_named_and_may_be_replaced(client_to_move):
    refused = client_to_move.move(client_to_move.turn, "fly")
    assert error(refused) == (400, "invalid", "action")
    assert "'fly'" in refused.text
    assert client_to_move.move(client_to_move.turn).status_code == 200


def test_a_second_client_takes_over_the_match_and_the_first_is_told(client_to_move):
    first, second = client_to_move, Client(user=client_to_move.user, name="DEEP")
    assert (first.made["took_over"], second.made["took_over"]) == (False, True)
    assert second.poll()["turns"] == [first.turn]
    assert "another client" in first.move(first.turn).text


def test_nobody_else_can_use_a_connection_or_move_in_its_match(client_to_move):
    other = Client()
    assert error(other.move(client_to_move.turn)) == (404, "not_found", "match")
    other.made = client_to_move.made
    assert other.move(client_to_move.turn).status_code == 409
    tokens.revoke(user=client_to_move.user)
    assert client_to_move.move(client_to_move.turn).status_code == 401
    assert Table.objects.get().step == 0


def test_silence_is_a_loss_but_only_the_seconds_that_the_site_was_up_count(
    client_to_move, settings
):
    settings.CONNECTED_SECONDS = 3
    Table.objects.update(changed=timezone.now() - timedelta(days=1))
    pass_seconds(1)
    clock.tick()  # a second web process
    assert client_to_move.poll()["turns"][0]["time_left"] == 2
    pass_seconds(3)
    about = client_to_move.read(client_to_move.about)
    assert [(each["outcome"], each["forfeit"]) for each in about["results"]] == [
        ("lost", "timeout")
    ]
    assert about["rating"]["elo"] < 1600


def test_an_idle_rated_match_is_not_closed_without_a_result(client_to_move):
    stay_idle(Table.objects.get(), minutes=999)
    upkeep.close_idle()
    assert Table.objects.get().status == "playing"


def test_each_match_has_a_new_seed_the_next_seat_and_never_its_owners_bot():
    client, other = Client(), rival()
    rival(owner=client.user)
    for _ in range(8):
        client.call("resign", match=client.poll()["playing"][0]["id"])
    tables = Table.objects.with_seats().order_by("created")
    assert [table.bots for table in tables] == [{1: other}, {0: other}] * 4
    assert len({table.log()["seed"] for table in tables}) == 8
    assert [points for _, points, *_ in Placing.objects.get().results] == [[0]] * 8


def test_a_full_site_serves_the_longest_waiting_bot_and_still_seats_people(settings):
    settings.CONNECTED_MATCHES = settings.TABLES = 1
    version, first, second = rival(), Client(), Client()
    [match] = first.poll()["playing"]
    assert second.poll()["playing"] == []
    assert first.post("tables/", {"game": "vanguard", "opponent": version.pk}).status_code == 201
    first.call("resign", match=match["id"])
    assert first.poll()["playing"] == []
    assert len(second.poll()["playing"]) == 1


def test_going_offline_frees_no_room_for_more_matches_under_other_names(client_to_move, settings):
    settings.QUOTA_ACTIVE_BOTS = 1
    services.disconnect(ConnectedBot.objects.get())
    other = client_to_move.post("connections/", {"game": "vanguard", "name": "other"})
    assert error(other)[1] == "quota"
    assert Client(user=client_to_move.user).poll()["turns"]


def test_every_resignation_lowers_its_rating_however_alike_they_are(client_to_move):
    elos = []
    for _ in range(5):
        client_to_move.call("resign", match=client_to_move.poll()["playing"][0]["id"])
        elos.append(client_to_move.read(client_to_move.about)["rating"]["elo"])
    assert elos == sorted(set(elos), reverse=True)


def test_a_client_that_resigns_to_leave_is_given_no_further_match():
    client, version = Client(), rival()
    Caller(version.bot.owner).post(f"{client.about}challenges/", {"version": version.pk})
    [match] = client.poll(rated=False)["playing"]
    assert client.call("resign", match=match["id"]).json()["playing"] == []


def test_a_private_site_shows_a_stranger_nothing_of_it(client_to_move, client, settings):
    settings.PRIVATE = True
    bot, match = client_to_move.made["bot_id"], client_to_move.turn["match"]
    for route in ("connected-bots/", client_to_move.about, f"tables/{match}/"):
        assert Caller().get(route).status_code == 401
    for page in ("/connected/", f"/connected/{bot}/", Table.objects.get().get_absolute_url()):
        assert client.get(page).status_code == 302
    assert client_to_move.poll()["turns"]


def test_neither_the_seed_nor_an_unlisted_opponent_reaches_it(client_to_move):
    table = Table.objects.get()
    for route in (f"tables/{table.pk}/", f"tables/{table.pk}/log/", client_to_move.about):
        assert table.log()["seed"] not in client_to_move.get(route).text
    Version.objects.update(unlisted=True)
    assert Client().poll()["playing"] == []


def test_it_is_on_the_leaderboard_only_when_asked_for(client_to_move):
    client = client_to_move
    client.call("resign", match=client.turn["match"])
    [sandboxed] = client.all("games/vanguard/leaderboard/")
    same, row = client.all("games/vanguard/leaderboard/?connected=true")
    assert (same, row["connected"], row["rank"], row["name"]) == (sandboxed, True, None, "deep")
    assert client.ids("connected-bots/") == [client.made["bot_id"]]
    assert row["elo_low"] < row["elo"] < row["elo_high"]
    assert "deep" not in client.get("/games/vanguard/").text
    assert "deep" in client.get("/games/vanguard/?connected=true").text
    assert not Version.with_unlisted.filter(bot__owner=client.user).exists()


def test_a_scoring_bot_is_placed_at_its_mean_with_forfeits_at_the_worst_score():
    client = Client("twenty48")
    for _ in range(5):
        client.call("resign", match=client.poll()["playing"][0]["id"])
    rating = client.read(client.about)["rating"]
    assert (rating["elo"], rating["score"]) == (None, load_game("twenty48").worst_score)


def test_people_play_it_unrated_while_it_is_online_and_has_room():
    client, people = Client(), [Caller(make.user()) for _ in range(3)]
    answers = [person.post(f"{client.about}tables/") for person in people]
    assert [answer.status_code for answer in answers] == [201, 201, 409]
    table = Table.objects.get(pk=answers[0].json()["id"])
    visitor = table.people[0].visitor
    while not table.on_the_clock:
        table = act(table, visitor)
    [turn] = client.poll(rated=False)["turns"]
    assert (turn["match"], turn["view"]) == (table.pk, table.referee().view(1))
    client.call("resign", match=table.pk)
    assert not Placing.objects.exists()
    client.send("DELETE", f"connections/{client.made['id']}/")
    assert "offline" in people[2].post(f"{client.about}tables/").text


def test_a_challenge_is_played_match_by_match_and_rates_nobody():
    client, version = Client(), rival()
    challenger, body = Caller(version.bot.owner), {"version": version.pk, "matches": 2}
    assert error(client.post(f"{client.about}challenges/", body)) == (400, "invalid", "version")
    answers = [challenger.post(f"{client.about}challenges/", body) for _ in range(2)]
    assert [answer.status_code for answer in answers] == [201, 409]
    while playing := client.poll(rated=False)["playing"]:
        client.call("resign", match=playing[0]["id"])
    [standing] = client.read(client.about)["challenges"]
    assert (standing["played"], standing["wins"]) == (2, 2)
    assert not Placing.objects.exists()


def test_staff_decide_unless_the_operator_has_and_nobody_loses_by_it(
    client_to_move, client, settings
):
    settings.CONNECTED = None
    assert error(client_to_move.call("poll")) == (403, "forbidden", None)
    for user, status in ((make.user(), 403), (make.user(is_staff=True), 302)):
        client.force_login(user)
        assert client.post("/connected/welcome/", {"given": "yes"}).status_code == status
    assert client_to_move.poll()["turns"]
    assert "Turn connected bots off" in client.get("/connected/").text
    settings.CONNECTED = False
    clock.tick()
    assert (Table.objects.get().status, Placing.objects.count()) == ("abandoned", 0)


def test_a_disabled_bot_is_refused_and_a_deleted_owner_leaves_no_name(client_to_move):
    ConnectedBot.objects.update(disabled=True)
    services.close_unwelcome()
    assert "disabled" in client_to_move.call("poll").text
    assert Table.objects.get().status == "abandoned"
    name = client_to_move.user.username
    accounts.delete(client_to_move.user)
    assert name not in Caller().get(client_to_move.about).text


def test_the_interval_holds_the_true_rating_as_often_as_it_says():

    rng, held = random.Random(1), 0
    for _ in range(400):
        true, records = rng.uniform(1200, 1900), []
        for elo in (1200, 1500, 1800):
            won = sum(rng.random() < expected_score(true - elo) for _ in range(30))
            records.append(Record(rng.gauss(elo, 30), 59, 30, won))
        elo, margin = place(records)
        held += abs(elo - true) < margin
    assert 0.92 < held / 400 < 0.98


def test_a_member_who_joins_a_team_keeps_their_bot_and_makes_new_ones_for_the_team():
    user, team = make.user(), make.user(is_team=True)
    own = Client(user=user).made["bot_id"]
    user.team = team
    user.save()
    assert Client(user=user).made["bot_id"] == own
    ConnectedBot.objects.update(seen=None)
    assert ConnectedBot.objects.get(pk=Client(user=user, name="new").made["bot_id"]).owner == team
