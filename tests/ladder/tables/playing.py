"""Tables for tests, and the real lane in a thread."""

import gc
import threading
from contextlib import contextmanager
from datetime import timedelta
from itertools import count

import pytest
from django.db import connection
from django.utils import timezone

from engine import load_game
from engine.referee import Referee
from ladder.core.errors import Refused
from ladder.tables import playing, services
from ladder.tables.lane import TableLane
from ladder.tables.models import Table, Visitor
from tests.support import make
from tests.support.processes import wait_for

SEED = "a seed that no browser may see"
ARMY = ["traitor", "general", *["captain"] * 2, *["sergeant"] * 3, *["soldier"] * 4]
_guests = count(1)


@contextmanager
def running_lane():
    lane = TableLane()

    def run():
        lane.run()
        connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        lane.stop()
        thread.join()
        gc.collect()  # which closes the database connections of its threads


def person(name=None):
    return Visitor(make.user(name))


def guest(address="one address"):
    return Visitor(guest=f"guest {next(_guests)}", address=address)


def fresh(table):
    return Table.objects.with_seats().get(pk=table.pk)


def against(visitor, version):
    return fresh(services.open_table(visitor, game=version.bot.game, opponents=[version]))


def between(first, second, game="vanguard"):
    table = services.open_table(first, game=game)
    services.join(table, second)
    return fresh(table)


def refusal(call, *arguments, **keywords):
    with pytest.raises(Refused) as raised:
        call(*arguments, **keywords)
    return raised.value


def placing(army=ARMY):
    return [f"place {column} {rank}" for column, rank in enumerate(army, start=2)]


def act(table, visitor, *actions):
    """By default the last legal action, which in Vanguard never rolls twice."""
    table = fresh(table)
    actions = actions or table.referee().actions(table.seat_of(visitor).number)[-1:] or ["nothing"]
    playing.act(table, visitor, step=table.step, actions=actions)
    return fresh(table)


def finished(first, second, game="vanguard"):
    """The first seat has moved and resigned. `second` is a visitor or a version."""
    table = between(first, second, game) if isinstance(second, Visitor) else against(first, second)
    services.resign(act(table, first), first)
    return fresh(table)


def after_the_bot(table):
    """The table once it no longer waits for its bot."""
    wait_for(Table.objects.filter(pk=table.pk, waits_for_bot=False).exists, "the bot's move")
    return fresh(table)


def stay_idle(*tables, minutes):
    """As if nobody had moved for so long, with the site up."""
    Table.objects.filter(pk__in=[table.pk for table in tables]).update(
        changed=timezone.now() - timedelta(minutes=minutes), idle_seconds=60 * minutes
    )


def stand_off():
    """A match of Vanguard in which each side has only its traitor left, and seat 0 is to act."""
    game = load_game("vanguard")
    seeds = (f"stand-off {number}" for number in count())
    while True:
        referee = Referee.resume(game, next(seeds))
        for action in placing() * 2:
            referee.act(action)
        while referee.actor is not None:
            actions = referee.actions()
            if referee.actor == 0 and game.stall(referee.view(0), actions):
                marching = [p for p in referee.view(1)["mine"] if p["status"] == "marching"]
                if marching[0]["rank"] == "traitor":
                    return referee
            referee.act(actions[-1])
