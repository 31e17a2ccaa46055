import json
import re

import pytest
from django.test import Client
from django.urls import reverse

from bots.analyst import analyse
from engine.registry import offered_games
from ladder.analysis.services import analyse_all
from ladder.roster.house import house_version
from ladder.tables import services, sight
from ladder.tables.models import Table
from tests.ladder.tables.playing import (
    ARMY,
    SEED,
    act,
    against,
    between,
    finished,
    fresh,
    person,
    placing,
)
from tests.support import make
from tests.support.games import PIG, write
from tests.support.site import PASSWORD

pytestmark = pytest.mark.django_db


def signed_in(visitor):
    client = Client()
    client.force_login(visitor.user)
    return client


def press_play(client, **choice):
    return client.post("/tables/new/", {"game": "vanguard", **choice}, follow=True)


def state(client, table, **known):
    return client.get(f"/tables/{table.pk}/state/", {"start": 0, **known})


def sign_in(client, name):
    client.post("/accounts/login/", {"login": name, "password": PASSWORD})


def test_a_guest_opens_one_table_however_often_they_press(client):
    greedy = house_version("vanguard", "greedy")
    assert re.search(rf'value="{greedy.pk}"[^>]*>Medium', client.get("/play/").text)
    for _ in range(2):
        assert "<escalera-table" in press_play(client, opponent=greedy.pk).text
    assert Table.objects.count() == 1


def test_a_guests_table_passes_to_an_account_only_when_that_account_says_it_is_theirs(client):
    press_play(client)
    table, ada = Table.objects.get(), person("ada")
    sign_in(client, "ada")
    url = table.get_absolute_url()
    assert (Table.objects.of(ada).count(), state(client, table).status_code) == (0, 404)
    assert f"{url}keep/" in client.get("/play/").text
    assert "It was me" in client.post(f"{url}join/", follow=True).text
    signed_in(person()).post(f"{url}keep/")
    assert [seat.user for seat in table.seats.all()] == [None]

    assert "<escalera-table" in client.post(f"{url}keep/", follow=True).text
    assert url in signed_in(ada).get("/play/").text
    client.post("/accounts/logout/")
    assert table.pk not in client.get("/play/").text


def test_signing_in_to_the_account_that_has_the_other_seat_closes_the_table_and_lists_it(client):
    table = services.open_table(person("ada"), game="vanguard")
    client.post(f"/tables/{table.pk}/join/")
    sign_in(client, "ada")
    client.post(f"/tables/{table.pk}/keep/")
    assert "a player signed in" in state(client, table).json()["closed_because"]
    assert [str(seat) for seat in table.seats.all()] == ["ada", "Guest"]
    assert re.search(rf"{table.pk}/.*?>closed<", client.get("/play/").text, re.S)


def test_a_pages_moves_need_its_csrf_token_and_its_session_writes_nothing_to_the_api():
    ada, client = person(), Client(enforce_csrf_checks=True)
    table, move = between(ada, person()), {"step": 0, "action": "place 2 general"}
    client.force_login(ada.user)
    client.get(table.get_absolute_url())
    token = {"X-CSRFToken": client.cookies["csrftoken"].value}
    page, api = f"/tables/{table.pk}/act/?start=0", f"/api/v1/tables/{table.pk}/actions/"
    assert client.post(page, move).status_code == 403
    assert client.post(api, move, headers=token).status_code == 401
    assert client.post(page, move, headers=token).json()["step"] == 1


def test_a_refusal_is_shown_beside_the_tables_that_could_be_left(client, settings):
    settings.TABLES = 1
    press_play(client)
    assert "house is full" in press_play(signed_in(person())).text
    assert "Choose a game" in press_play(client, opponent="x").text
    assert "The games here are" in press_play(client, game="chess").text
    settings.TABLES = 0
    assert "/tables/new/" not in client.get("/play/").text


def test_fetching_an_invitation_takes_no_seat_and_a_third_visitor_sees_nothing(client):
    table = services.open_table(person("ada"), game="vanguard")
    assert "ada invites you" in client.get(table.get_absolute_url()).text
    assert fresh(table).status == "waiting"
    client.post(f"/tables/{table.pk}/join/")
    assert state(client, table).json()["seat"] == 1

    third = Client()
    assert "Every seat is taken" in third.get(table.get_absolute_url()).text
    assert state(third, table).status_code == 404
    for verb in ("act", "hold", "resign"):
        assert third.post(f"/tables/{table.pk}/{verb}/?start=0", {"step": 0}).status_code == 404
    assert fresh(table).status == "playing"


@pytest.mark.parametrize("status", ["playing", "abandoned"])
def test_until_the_end_no_page_has_the_seed_or_a_replay(status):
    ada = person()
    table = act(between(ada, person()), ada)
    Table.objects.update(status=status)
    client, url = signed_in(ada), table.get_absolute_url()
    assert SEED not in client.get(url).text + state(client, table).text
    for page in ("replay/", "frames/", "frames/?seat=0", "analysis/", "analysis/?seat=0"):
        assert client.get(url + page).status_code == 404


def test_a_seat_is_sent_the_same_bytes_whatever_army_is_hidden_from_it():
    ada, bob = person(), person()

    def sent(army):
        table = act(act(between(ada, bob), ada, *placing()), bob, *placing(army))
        for _ in range(6):
            table = act(table, [ada, bob][table.waiting_for[0]])
        seat = table.seat_of(ada)
        return json.dumps([sight.page_state(table, seat, start=0), sight.decision(table, seat)])

    assert sent(ARMY) == sent(ARMY[::-1])


def test_a_seat_is_not_sent_the_other_hand():
    players = [person(), person()]
    table = between(*players, "nine-nations")
    for _ in range(8):
        table = act(table, players[table.waiting_for[0]])
    sent = json.dumps(state(signed_in(players[0]), table).json()["match"]["frames"])
    own, other = (set(table.referee().view(seat)["hand"]) for seat in (0, 1))
    assert other - own
    assert [card for card in other - own if f"draw {card}" in sent] == []
    assert sent.count("draw ?") == 3
    assert "[null, null, null]" in sent


def test_a_repeated_move_plays_once_and_a_poll_with_no_news_is_cheap(django_assert_num_queries):
    ada = person()
    client, table = signed_in(ada), between(ada, person())
    move = {"step": 0, "action": ["place 2 soldier", "place 3 soldier"]}
    first, again = (client.post(f"/tables/{table.pk}/act/?start=1", move).json() for _ in range(2))
    assert first == again
    assert [frame["step"] for frame in first["match"]["frames"]] == move["action"]
    with django_assert_num_queries(2):  # whether the site is private, and the revision
        assert state(client, table, revision=first["revision"]).status_code == 204

    wrong = client.post(f"/tables/{table.pk}/act/?start=3", {"step": 2, "action": "roll\0"})
    assert "not legal" in wrong.json()["refusal"]
    for known in ({"start": -1}, {"start": "x"}, {"revision": "1.5"}):
        assert state(client, table, **known).status_code == 400
    assert state(client, table, start=10**30, revision=10**30).json()["match"]["frames"] == []


def test_a_finished_table_is_a_replay_for_anyone_with_its_link_and_is_listed_for_its_player(client):
    ada = person()
    table = finished(ada, make.version(name="<i>bot</i>"))
    page = client.get(table.get_absolute_url(), follow=True).text
    assert ("<escalera-replay" in page, "<i>bot" in page, "Rematch" in page) == (True, False, False)
    assert "resigns" in client.get(f"/tables/{table.pk}/frames/").json()["frames"][-1]["words"]
    assert re.search(rf"{table.pk}/replay/.*?>lost<", signed_in(ada).get("/play/").text, re.S)
    assert table.pk not in client.get("/play/").text


def test_a_finished_table_is_reviewed_by_the_analyst(client):
    table = finished(person(), person(), "nine-nations")
    url = f"/tables/{table.pk}/analysis/"
    assert url in client.get(f"/tables/{table.pk}/replay/").text
    assert [client.get(url + query).status_code for query in ("", "?seat=1")] == [202, 202]
    analyse_all()
    assert client.get(url).json() == analyse(table.log())
    assert client.get(f"{url}?seat=1").json() == analyse(table.log(), 1)


def test_a_table_whose_rules_are_gone_says_so_and_can_still_be_left_behind():
    ada = person()
    table = between(ada, person())
    Table.objects.update(game="gone")
    client = signed_in(ada)
    assert "no longer has the rules" in client.get(table.get_absolute_url()).text
    assert table.pk in client.get("/play/").text


@pytest.mark.parametrize(
    ("change", "moves"), [(('"roll"', '"throw"'), 1), (("self.actor = 0", "self.actor = 1"), 0)]
)
def test_tables_from_before_an_unnumbered_change_of_rules_say_so_and_block_nothing(
    change, moves, tmp_path, monkeypatch, settings
):
    settings.TABLES_EACH = 1
    monkeypatch.setenv("ESCALERA_GAMES", write(tmp_path / "old.py", PIG))
    ada, easy = person(), house_version("pig", "random")
    done, table = finished(ada, easy), against(ada, easy)
    if moves:
        act(table, ada)
    monkeypatch.setenv("ESCALERA_GAMES", write(tmp_path / "new.py", PIG.replace(*change)))
    offered_games()

    client = signed_in(ada)
    pages = [f"/tables/{table.pk}/", f"/tables/{table.pk}/state/?start=0"]
    if moves:
        pages += [f"/tables/{done.pk}/{page}/" for page in ("replay", "frames")]
    for page in pages:
        assert "rules of Pig have changed" in client.get(page).text
    assert "<escalera-table" in press_play(client, game="pig", opponent=easy.pk).text
    assert fresh(table).status == "abandoned"


def test_a_table_links_to_its_rules_only_while_the_site_offers_the_game(monkeypatch):
    ada = person()
    table, client = finished(ada, person()), signed_in(ada)
    for games, linked in (("vanguard", True), ("nine-nations", False)):
        monkeypatch.setenv("ESCALERA_GAMES", games)
        for page in ("", "replay/"):
            answer = client.get(f"/tables/{table.pk}/{page}")
            assert (answer.status_code, "/games/vanguard/rules/" in answer.text) == (200, linked)


def test_a_private_site_has_no_guests(client, settings):
    table = finished(person(), person())
    settings.PRIVATE = True
    answers = [client.post("/tables/new/", {"game": "vanguard"}), client.get("/play/")]
    answers += [client.get(f"/tables/{table.pk}/{page}") for page in ("", "frames/", "state/")]
    assert {answer.url.partition("?")[0] for answer in answers} == {"/accounts/login/"}


def test_staff_can_close_a_table_and_cannot_read_its_seed(admin_client):
    table = between(person(), person())
    listing = reverse("admin:tables_table_changelist")
    assert SEED not in admin_client.get(f"{listing}{table.pk}/change/").text
    assert table.pk in admin_client.get(listing).text
    admin_client.post(listing, {"action": "close", "_selected_action": [table.pk], "confirmed": 1})
    assert fresh(table).status == "abandoned"
