from datetime import timedelta

import pytest
from django.utils import timezone

from engine.log import verify
from ladder.accounts import services as accounts
from ladder.core.errors import Refused
from ladder.matches.models import Match
from ladder.roster import services as roster
from ladder.roster.house import house_version
from ladder.tables import admission, playing, services, sight, upkeep
from ladder.tables.models import Seat, Table
from tests.ladder.tables.playing import (
    act,
    against,
    between,
    finished,
    fresh,
    guest,
    person,
    placing,
    refusal,
    stand_off,
    stay_idle,
)
from tests.support import make

pytestmark = pytest.mark.django_db


def invite(visitor):
    return services.open_table(visitor, game="vanguard")


def age(table, **span):
    Table.objects.filter(pk=table.pk).update(changed=timezone.now() - timedelta(**span))


@pytest.mark.parametrize("game", ["vanguard", "nine-nations"])
def test_two_people_play_a_match_whose_log_verifies_and_is_no_ladder_match(game):
    players = [person("ada"), guest()]
    table = between(*players, game)
    referee = table.referee()
    while referee.actor is not None:
        referee.act(referee.actions()[-1])
        if len(referee.steps) < 40:
            table = act(table, players[table.waiting_for[0]])
    assert playing.record(table, referee)

    log = fresh(table).log()
    verify(log)
    assert [player["name"] for player in log["players"]] == ["ada", "Guest"]
    assert (fresh(table).status, fresh(table).winner) == ("finished", log["result"]["winner"])
    assert not Match.objects.exists()


def test_of_two_tabs_that_read_the_same_step_only_one_plays_it():
    ada = person()
    one_tab = between(ada, guest())
    other_tab = fresh(one_tab)
    playing.act(one_tab, ada, step=0, actions=["place 2 general"])
    late = refusal(playing.act, other_tab, ada, step=0, actions=["place 2 traitor"])
    assert late.code == "conflict"
    assert [step["action"] for step in fresh(one_tab).log()["steps"]] == ["place 2 general"]


def test_a_refused_action_does_not_undo_the_roll_before_it():
    players = [person(), person()]
    table = between(*players)
    for each in players:
        table = act(table, each, *placing())
    mover = players[table.waiting_for[0]]
    table = act(table, mover)
    refusal(act, table, mover, "roll", "tell me the dice")
    assert fresh(table).log()["steps"][table.step]["action"] == "roll"


def test_the_first_to_open_a_link_gets_the_seat_and_the_host_cannot_take_both():
    host, first = guest(), guest()
    table = invite(host)
    services.join(table, host)
    assert refusal(act, table, host).code == "conflict"
    services.join(table, first)
    services.join(table, first)
    assert "no free seat" in refusal(services.join, table, guest()).message
    assert (fresh(table).status, fresh(table).seat_of(first).number) == ("playing", 1)


def test_a_player_may_resign_out_of_turn_and_one_who_never_moved_only_closes_the_table():
    ada, bob = person(), person()
    table = act(between(ada, bob), ada, *placing())
    stale = fresh(table)
    act(table, bob)
    services.resign(stale, ada)
    services.resign(fresh(table), bob)
    log = fresh(table).log()
    verify(log)
    assert (log["result"], len(log["steps"])) == ({"winner": 1, "reason": "resigned"}, 12)

    table = between(ada, bob)
    services.resign(table, bob)
    assert fresh(table).status == "abandoned"


def test_a_rematch_swaps_the_seats_and_is_kept_for_the_same_two():
    ada, bob = person(), guest()
    table = finished(ada, bob)
    withdrawn = services.rematch(table, ada)
    services.resign(fresh(withdrawn), ada)
    offered = services.rematch(table, ada)
    assert services.rematch(table, ada) == offered != withdrawn
    assert refusal(services.join, fresh(offered), guest()).code == "forbidden"
    assert refusal(services.rematch, table, guest()).code == "forbidden"
    assert services.rematch(table, bob) == offered
    assert (fresh(offered).status, fresh(offered).seat_of(bob).number) == ("playing", 0)
    assert refusal(services.rematch, fresh(offered), bob).code == "conflict"


def test_a_withdrawn_rematch_is_no_longer_offered_and_an_old_match_leads_to_a_new_one():
    ada, bob = person(), person()
    table = finished(ada, bob)
    offered = services.rematch(table, ada)
    assert (sight.offers(ada), sight.offers(bob)) == ([], [table])
    revision = fresh(table).revision
    services.resign(fresh(offered), ada)
    assert (sight.offers(bob), fresh(table).revision) == ([], revision + 1)

    services.rematch(table, bob)
    second = act(services.rematch(table, ada), bob)
    services.resign(second, bob)
    third = services.rematch(table, ada)
    assert (third.status, third.previous) == ("waiting", second)


def test_a_stand_off_plays_itself_out_once_both_hold_back():
    players = [person(), person()]
    table = between(*players)
    assert refusal(playing.hold_back, table, players[0]).code == "conflict"
    playing.record(table, stand_off())
    for _ in players:
        table = fresh(table)
        playing.hold_back(table, players[table.waiting_for[0]])
    log = fresh(table).log()
    verify(log)
    assert "100 busts" in log["result"]["detail"]


def test_guests_play_the_house_and_users_also_active_bots_and_their_own():
    ada = person()
    house, active = house_version("vanguard", "random"), make.version()
    standby, own = make.version(status="standby"), make.version(ada.user, status="standby")
    rejected, other_game = (
        make.version(ada.user, status="rejected"),
        make.version(game="nine-nations"),
    )

    def may_play(visitor):
        allowed = []
        for version in (house, active, standby, own, rejected, other_game):
            try:
                services.open_table(visitor, game="vanguard", opponents=[version]).delete()
            except Refused:
                continue
            allowed.append(version)
        return allowed

    assert may_play(guest()) == [house]
    assert may_play(ada) == [house, active, own]


def test_tables_are_limited_for_a_person_for_the_guests_at_an_address_and_in_all(settings):
    settings.TABLES, settings.TABLES_EACH = 6, 2
    ada = person()
    own = [invite(ada), invite(ada)]
    assert "2 open tables" in refusal(invite, ada).message
    waiting = [invite(guest()) for _ in range(3)]
    assert "Sign in" in refusal(invite, guest()).message
    assert "2 open tables" in refusal(services.join, waiting[0], ada).message
    assert fresh(waiting[0]).status == "waiting"

    invite(guest("another address"))
    full = refusal(invite, person())
    assert (full.code, "house is full" in full.message) == ("unavailable", True)
    services.resign(fresh(own[0]), ada)
    assert invite(ada).status == "waiting"


def test_opening_and_leaving_tables_without_end_is_refused(monkeypatch):
    monkeypatch.setattr(admission, "TABLES_AN_HOUR", 2)
    ada = person()
    for _ in range(2):
        services.resign(fresh(invite(ada)), ada)
    assert "an hour" in refusal(invite, ada).message


def test_an_idle_table_closes_and_the_time_that_the_site_was_down_does_not_count():
    idle, recent, done = invite(guest()), invite(guest()), finished(person(), person())
    stay_idle(idle, done, minutes=61)
    stay_idle(recent, minutes=59)
    age(interrupted := invite(guest()), days=2)
    upkeep.close_idle()
    statuses = [fresh(each).status for each in (idle, recent, done, interrupted)]
    assert statuses == ["abandoned", "waiting", "finished", "waiting"]
    for _ in range(3600 // upkeep.IDLE_CHECK_SECONDS):
        upkeep.close_idle()
    assert fresh(interrupted).status == "abandoned"


def test_retention_removes_guests_and_abandoned_tables_then_prints_then_the_rest(settings):
    ada = person()
    of_guests, shared = finished(guest(), guest()), finished(ada, guest())
    with_prints, abandoned = finished(ada, make.version(ada.user)), invite(ada)
    services.resign(fresh(abandoned), ada)
    Seat.objects.filter(version__isnull=False).update(output=b"prints")

    def left_after(days):
        for each in (of_guests, shared, with_prints, abandoned):
            age(each, days=days)
        upkeep.remove_expired()
        return set(Table.objects.all()), Seat.objects.exclude(output=None).count()

    assert left_after(6) == ({of_guests, shared, with_prints, abandoned}, 1)
    assert left_after(8) == ({shared, with_prints}, 1)
    assert not Seat.objects.exclude(address="").exists()
    assert left_after(400) == ({shared, with_prints}, 0)
    settings.KEEP_TABLE_DAYS = 365
    assert left_after(400) == (set(), 0)


def test_a_deleted_account_leaves_its_friends_a_nameless_match_and_nothing_else():
    ada, bob = person("ada"), person()
    with_friend, with_bot = finished(ada, bob), finished(ada, make.version())
    in_play, with_her_bot = between(ada, bob), against(bob, make.version(ada.user))
    with_her_bot.seats.update(output=b"what it printed")
    accounts.delete(ada.user)
    assert with_her_bot.seats.get(version__isnull=False).output is None
    assert not Table.objects.filter(pk=with_bot.pk).exists()
    assert [fresh(each).status for each in (in_play, with_her_bot)] == ["abandoned"] * 2
    assert "ada" not in str(fresh(with_friend).log()["players"])


def test_disabling_a_bot_closes_its_tables():
    version = make.version()
    table = against(person(), version)
    roster.disable(version.bot)
    assert fresh(table).status == "abandoned"
