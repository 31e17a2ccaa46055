"""Tables of one to eight seats, with moves at once, secrets and scores."""

import json
from pathlib import Path

import pytest

from engine.log import verify
from ladder.accounts import services as accounts
from ladder.roster import services as roster
from ladder.roster.house import house_version
from ladder.tables import playing, services, sight, upkeep
from ladder.tables.models import Table
from tests.ladder.api.calling import Caller, error
from tests.ladder.tables.playing import (
    act,
    after_the_bot,
    fresh,
    guest,
    person,
    refusal,
    running_lane,
    stay_idle,
)
from tests.support import make
from tests.support.examples import KINDS, example_path
from tests.support.games import write
from tests.support.processes import wait_for

pytestmark = pytest.mark.django_db
with_the_lane = pytest.mark.django_db(transaction=True)

COUNTS = """
asked = 0
def act(turn):
    global asked
    asked += 1
    print(asked)
    return turn.actions[0]
"""


@pytest.fixture(autouse=True)
def examples(monkeypatch):
    monkeypatch.setenv("ESCALERA_GAMES", ",".join(map(example_path, [*KINDS, "auction"])))


def seated(game, host, *others):
    """The others are visitors or versions, in the order of their seats."""
    bots = [other if hasattr(other, "bot") else None for other in others]
    table = services.open_table(host, game=game, opponents=bots)
    for other, bot in zip(others, bots, strict=True):
        if not bot:
            services.join(table, other)
    return fresh(table)


def sent(table, visitor):
    table = fresh(table)
    seat = table.seat_of(visitor)
    return sight.page_state(table, seat, start=0) | sight.decision(table, seat)


def test_a_round_takes_its_step_number_once_from_each_seat_in_any_order():
    riders = [person() for _ in range(4)]
    tab = seated("tron", *riders)  # read before anyone has moved, as each request may be
    for seat, way in [(2, "up"), (0, "down"), (3, "left")]:
        playing.act(tab, riders[seat], step=1, actions=[way])
        assert refusal(playing.act, tab, riders[seat], step=1, actions=["right"]).code == "conflict"
        assert (fresh(tab).step, len(fresh(tab).log()["steps"])) == (1, 1)
    assert (sent(tab, riders[0])["chosen"], sent(tab, riders[0])["waiting_for"]) == ("down", [1])

    playing.act(tab, riders[1], step=1, actions=["right"])
    steps = [(step["actor"], step["action"]) for step in fresh(tab).log()["steps"][1:]]
    assert steps == [(0, "down"), (1, "right"), (2, "up"), (3, "left")]
    assert refusal(playing.act, tab, riders[1], step=1, actions=["up"]).field == "step"


def test_a_seat_is_sent_the_same_bytes_whatever_the_other_chose_in_this_round():
    ada, bob = person(), person()
    seen = [
        sent(act(seated("dilemma", ada, bob), ada, own), bob) for own in ("defect", "cooperate")
    ]
    assert json.dumps(seen[0]) == json.dumps(seen[1])
    assert (seen[0]["step"], seen[0]["actions"]) == (0, ["cooperate", "defect"])


def test_the_step_number_does_not_count_a_rivals_unseen_tries(monkeypatch):
    pytest.importorskip("pyspiel")
    monkeypatch.setenv("ESCALERA_GAMES", "openspiel:phantom_ttt")
    ada, bob = person(), person()
    table = seated("phantom-ttt", ada, bob)
    for visitor, step, action in [(ada, 0, "x(0,0)"), (bob, 1, "o(0,0)"), (bob, 2, "o(1,1)")]:
        playing.act(fresh(table), visitor, step=step, actions=[action])
    assert [sent(table, ada)["step"], sent(table, bob)["step"], fresh(table).step] == [2, 3, 2]
    assert "is 2," in refusal(playing.act, fresh(table), ada, step=9, actions=["x(2,2)"]).message
    playing.act(fresh(table), ada, step=2, actions=["x(2,2)"])


def test_a_seat_is_sent_only_its_own_cup():
    players = [person() for _ in range(3)]
    table = seated("liars-dice", *players)
    cups = [step["action"] for step in table.log()["steps"]]
    assert len(set(cups)) == 3
    for seat, visitor in enumerate(players):
        text = json.dumps(sent(table, visitor))
        assert [cup in text for cup in cups] == [number == seat for number in range(3)]


def test_whoever_leaves_a_waiting_table_frees_the_seat_and_it_is_dealt_anew(monkeypatch):
    host, early, late = person(), guest(), guest()
    table = services.open_table(host, game="liars-dice")
    services.join(table, early)
    monkeypatch.setattr(services, "new_seed", lambda: "another")
    services.resign(fresh(table), early)
    assert (fresh(table).log()["seed"], table.free_seats()) == ("another", [1, 2])

    services.join(table, late)
    house_version("liars-dice", "random")
    assert refusal(services.fill, fresh(table), late).code == "forbidden"
    for _ in range(2):
        services.fill(fresh(table), host)
    assert (fresh(table).status, [*fresh(table).bots]) == ("playing", [2])


def test_a_stand_in_plays_on_for_whoever_resigns_and_the_rematch_moves_everyone_up(settings):
    riders = [person() for _ in range(4)]
    table = act(seated("tron", *riders), riders[1], "up")
    for _ in range(2):
        services.resign(table, riders[1])
    assert (fresh(table).status, sent(table, riders[1])["left"]) == ("playing", True)
    settings.TABLES_EACH = 1
    services.open_table(riders[1], game="twenty48").delete()
    while (table := fresh(table)).status == "playing":
        assert 1 not in table.waiting_for
        act(table, riders[table.waiting_for[-1]])

    verify(log := table.log())
    assert (log["result"]["forfeits"], table.places[1]) == ({"1": "resigned"}, 4)
    own = [step for step in log["steps"] if step["actor"] == 1]
    assert (own[0], own[1]["stand_in"]) == ({"actor": 1, "action": "up"}, True)
    assert sent(table, riders[1])["outcomes"][1]["verdict"] == "You came 4th of 4."

    for seat in (2, 0, 3, 1):
        following = services.rematch(table, riders[seat])
    assert [fresh(following).seat_of(each).number for each in riders] == [3, 0, 1, 2]


def test_those_who_keep_others_waiting_get_stand_ins_and_a_table_with_nobody_closes():
    riders = [person() for _ in range(4)]
    table = act(seated("tron", *riders), riders[2])
    stay_idle(table, minutes=61)
    upkeep.close_idle()
    table = fresh(table)
    assert (table.step, table.waiting_for, [seat.number for seat in table.staying]) == (5, [2], [2])
    stay_idle(table, minutes=61)
    upkeep.close_idle()
    assert fresh(table).status == "abandoned"


def test_the_others_play_on_when_a_player_or_a_bot_is_disabled():
    host, gone, bot = person(), person(), make.version(game="tron")
    table = seated("tron", host, gone, bot, bot)
    accounts.disable(gone.user)
    assert (fresh(table).status, fresh(table).waiting_for) == ("playing", [0, 2, 3])
    roster.disable(bot.bot)
    assert (fresh(table).status, fresh(table).waiting_for) == ("playing", [0])
    accounts.delete(gone.user)
    assert fresh(table).status == "playing"
    accounts.disable(host.user)
    assert fresh(table).status == "abandoned"


def test_one_seat_needs_no_opponent_and_resigning_scores_the_worst():
    ada = Caller(make.user())
    opened = ada.post("tables/", {"game": "twenty48"}).json()
    table = f"tables/{opened['id']}/"
    ada.post(f"{table}actions/", {"step": opened["step"], "action": opened["actions"][0]})
    ended = ada.post(f"{table}resign/").json()
    assert (ended["status"], ended["scores"], ended["winner"]) == ("finished", [0], None)
    verify(ada.read(f"{table}log/"))


def test_the_api_takes_an_opponent_for_each_seat_or_one_for_all():
    ada, bot = Caller(make.user()), house_version("tron", "random").pk

    def opened(game="tron", **body):
        return ada.post("tables/", {"game": game, **body})

    assert opened(opponent=bot).json()["status"] == "playing"
    mixed = opened(opponents=[bot, None, bot]).json()
    joined = Caller(make.user()).post(f"tables/{mixed['id']}/join/").json()
    assert (mixed["status"], joined["status"], joined["seat"]) == ("waiting", "playing", 2)
    assert "takes 3 opponents, not 2" in opened(opponents=[bot, bot]).text
    assert "takes 0 opponents" in opened("twenty48", opponent=bot).text
    for body in ({"opponent": bot, "opponents": [bot]}, {"opponents": [bot] * 9}, {"opponents": 1}):
        assert error(opened(**body)) == (400, "invalid", "opponents")
    assert error(opened(opponents=[bot, 999, bot]))[0] == 400


def test_a_rule_that_raises_closes_the_table_and_only_the_operator_reads_why(
    tmp_path, monkeypatch, caplog
):
    broken = (
        Path(example_path("dilemma")).read_text().replace("self.rounds.append(", "self.secret(")
    )
    monkeypatch.setenv("ESCALERA_GAMES", write(tmp_path / "broken.py", broken))
    ada, bob = person(), person()
    table = act(act(seated("dilemma", ada, bob), ada), bob)
    assert "game's own code failed" in sent(table, ada)["closed_because"]
    assert "broken.py, line" in caplog.text


@with_the_lane
def test_people_and_bots_bid_at_once_and_a_bot_that_fails_gets_a_stand_in(lane):
    ada, bob = person(), guest()
    sources = ["def act(turn): return 'bid 77'\n", "def act(turn): return 'bid 100'\n", "1 / 0\n"]
    bots = [make.version(ada.user, game="auction", source=source) for source in sources]
    easy = house_version("auction", "random")
    table = seated("auction", ada, *bots, easy, easy, bob, easy)
    assert "not legal" in refusal(act, table, ada, "bid 100").message
    for _ in range(3):
        act(table, ada, "bid 41")
        table = after_the_bot(act(table, bob, "bid 42"))

    verify(log := table.log())
    assert log["result"]["forfeits"] == {"2": "illegal", "3": "crash"}
    assert table.scores[:4] == [0, -81, -150, -150]
    assert "bid 100" in sight.reports(table, ada)[2]["error"]
    assert sent(table, bob)["outcomes"][1]["badge"] == "scored -81"


@with_the_lane
def test_a_bots_held_answer_outlasts_a_restart_and_the_bots_finish_for_a_person_who_left():
    ada = person()
    table = seated("dilemma", ada, make.version(ada.user, game="dilemma", source=COUNTS))
    for _ in range(2):
        with running_lane():
            table = after_the_bot(act(after_the_bot(table), ada))
        assert table.waiting_for == [0]
    with running_lane():
        services.resign(table, ada)
        wait_for(Table.objects.filter(status="finished").exists, "the end")
    verify(fresh(table).log())
    prints = sight.reports(fresh(table), ada)[1]["prints"]
    assert prints == [[2 * turn + 1, f"{turn + 1}\n"] for turn in range(50)]


@with_the_lane
def test_a_bot_is_not_asked_twice_when_a_person_moves_while_it_thinks(monkeypatch, started):
    ada = person()
    table = seated("dilemma", ada, make.version(game="dilemma"))
    record, stored = playing.record, []

    def after_ada(read, referee):
        if not stored:
            stored.append(referee.held[0])
            act(table, ada)
        return record(read, referee)

    monkeypatch.setattr(playing, "record", after_ada)
    with running_lane():
        table = after_the_bot(table)
    assert (table.log()["steps"][1], len(started)) == (stored[0], 1)
