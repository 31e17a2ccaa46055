import pytest

from tests.support import scripts, servers
from tests.support.site import Site

pytestmark = pytest.mark.servers

PLAY = """
from ladder.ratings.services import refit
from ladder.work.tasks import play
User.objects.get_or_create(username="owner", password="a hash")
play()
refit()
"""

CONTENTS = """
from django.apps import apps
from django.core import serializers
from engine import GAMES
from ladder.matches.logs import log_of
from ladder.ratings.leaderboard import leaderboard
tables = {m._meta.label: m.objects.order_by("pk") for m in apps.get_models()}
print(json.dumps({
    "leaderboards": [repr(leaderboard(game)) for game in GAMES],
    "logs": [log_of(match) for match in Match.objects.order_by("id")],
    "rows": {name: serializers.serialize("json", rows) for name, rows in tables.items()},
}))
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("original"))
    site.prepare()
    site.contents = site.python(scripts.HOUSE_PAIRS.format(pairs=2) + PLAY + CONTENTS)
    assert len(site.contents["logs"]) == 8
    site.backup = site.folder / "site.backup"
    site.run("backup", site.backup)
    return site


def test_a_backup_restores_the_same_site(original, tmp_path):
    restored = Site(tmp_path)
    restored.run("restore", original.backup)
    assert restored.python(CONTENTS) == original.contents


def test_a_site_moves_to_postgresql_goes_on_there_and_is_backed_up_from_it(original, tmp_path):
    with servers.Postgres() as server, servers.new_database(server.url) as second_database:
        moved = Site(tmp_path, DATABASE_URL=server.url)
        moved.run("restore", original.backup)
        assert moved.python(CONTENTS) == original.contents

        later = moved.python(scripts.HOUSE_PAIRS.format(pairs=1) + PLAY + CONTENTS)
        assert sorted(log["sequence"] for log in later["logs"]) == list(range(1, 13))
        moved.run("backup", "later.backup")
        restored = Site(tmp_path, DATABASE_URL=second_database)
        restored.run("restore", "later.backup")
        assert restored.python(CONTENTS) == later


def test_nothing_is_overwritten_and_a_cut_off_backup_is_refused(original, tmp_path):
    whole = original.backup.read_bytes()
    (tmp_path / "cut").write_bytes(whole[: len(whole) // 2])
    for site, arguments, words in [
        (original, ["backup", original.backup], "already exists"),
        (original, ["restore", original.backup], "is in use"),
        (Site(tmp_path), ["restore", "cut"], "not a whole Escalera backup"),
    ]:
        refused = site.run(*arguments, check=False)
        assert (refused.returncode, words in refused.stderr) == (1, True)
    assert original.backup.read_bytes() == whole
