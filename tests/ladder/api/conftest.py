import pytest

from ladder.core.api import throttling
from tests.ladder.api.calling import Caller
from tests.support import make


@pytest.fixture(autouse=True)
def fresh_rate_limit(monkeypatch):
    monkeypatch.setattr(throttling, "_meter", throttling.Meter())


@pytest.fixture
def visitor(db):
    return Caller()


@pytest.fixture
def owner(db):
    return Caller(make.user("author"))


@pytest.fixture
def other(db):
    return Caller(make.user("other"))


@pytest.fixture
def staff(db):
    return Caller(make.user("keeper", is_staff=True, is_superuser=True))


@pytest.fixture
def mine(owner):
    return make.version(owner.user, "climber")


@pytest.fixture
def rival(db):
    return make.version(make.user("rival"), "wall")
