from pathlib import Path

import pytest
from django.conf import settings

from bots.arena import Arena
from engine import registry
from tests.bots.sandbox.playing import require
from tests.support import servers
from tests.support.examples import KINDS, example_path
from tests.support.migrated import migrated_database
from tests.support.site import Site


def _forget_games():
    """A game that a test or a module loads is gone after it, so that their order cannot matter."""
    before = dict(registry._loaded)
    yield
    registry._loaded = before
    registry._offer.cache_clear()


forget_a_modules_games = pytest.fixture(_forget_games, scope="module", autouse=True)
forget_a_tests_games = pytest.fixture(_forget_games, autouse=True)


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """On SQLite, pytest-django finds a migrated database waiting, and uses it."""
    if settings.ON_SQLITE:
        Path(settings.DATABASES["default"]["TEST"]["NAME"]).write_bytes(migrated_database())
    return settings.ON_SQLITE


@pytest.fixture
def example_games(monkeypatch):
    """The site offers one game of each shape, and no other."""
    monkeypatch.setenv("ESCALERA_GAMES", ",".join(map(example_path, KINDS)))


@pytest.fixture(scope="session")
def sandbox():
    require()


@pytest.fixture(scope="session")
def arena(sandbox):
    with Arena() as arena:
        yield arena


@pytest.fixture
def work(db, arena):
    """Call it to have the worker's own code play the queue out, in the real sandbox.

    Challenges and tournaments run to their ends and the ratings are fitted. The matchmaker adds
    no pairs.
    """
    from ladder.challenges import services as challenges
    from ladder.matches import leases
    from ladder.matches.models import Pair
    from ladder.ratings.services import refit
    from ladder.tournaments import services as tournaments
    from ladder.work.play import play
    from ladder.work.store import store

    def work():
        while True:
            while batch := leases.claim():
                store([(pair, play(arena, pair)) for pair in batch])
            challenges.advance_all()
            tournaments.advance_all()
            if not Pair.objects.queued().exists():
                return refit()

    return work


@pytest.fixture(scope="module")
def live_site(tmp_path_factory):
    """A real `escalera up`, on PostgreSQL and Redis if the suite runs on them."""
    folder = tmp_path_factory.mktemp("site")
    with servers.like_the_suite(folder) as urls, Site(folder, **urls).prepare().up() as site:
        yield site


@pytest.fixture(params=["SQLite", "PostgreSQL and Redis"])
def set_up(request, tmp_path):
    """The variables for a site of each kind in turn."""
    if request.param == "SQLite":
        yield {}
        return
    with servers.Postgres() as database, servers.Redis(tmp_path) as broker:
        yield {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
