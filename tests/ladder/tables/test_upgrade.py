from dataclasses import asdict

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from engine import load_game
from engine.referee import Referee
from ladder.matches.packing import pack_log
from ladder.tables.models import Table
from tests.ladder.tables.playing import SEED, act, after_the_bot, person, placing, running_lane
from tests.support import make


def migrate(*targets):
    executor = MigrationExecutor(connection)
    return executor.migrate(targets or executor.loader.graph.leaf_nodes()).apps


@pytest.mark.django_db(transaction=True)
def test_tables_of_release_1_1_go_on_whoever_was_to_move(settings):
    ada, bot = person(), make.version()
    old = migrate(("tables", "0001_initial")).get_model("tables", "Table")
    for pk, actions, fields in [
        ("person to move", placing()[:3], {"status": "playing", "actor": 0}),
        ("bot to move", placing(), {"status": "playing", "actor": 1}),
        ("lost", placing(), {"status": "finished", "winner": 1}),
    ]:
        referee = Referee.resume(load_game("vanguard"), SEED, opening=False)
        for action in actions:
            referee.act(action)
        record = pack_log(referee.resign(0) if pk == "lost" else referee.log())
        limits = asdict(settings.MATCH_LIMITS)
        table = old.objects.create(
            pk=pk,
            game="vanguard",
            rules=1,
            record=record,
            step=len(actions),
            bot_limits=limits,
            **fields,
        )
        table.seats.create(number=0, user_id=ada.user.pk)
        table.seats.create(number=1, version_id=bot.pk)
    migrate()

    assert Table.objects.get(pk="lost").places == [2, 1]
    assert act(Table.objects.get(pk="person to move"), ada).step == 4
    with running_lane():
        assert after_the_bot(Table.objects.get(pk="bot to move")).step > 22
