import pytest

from ladder.api import rate_limit
from tests.ladder.api.calling import Caller
from tests.support import make


@pytest.fixture(autouse=True)
def fresh_rate_limit(monkeypatch):
    monkeypatch.setattr(rate_limit, "_meter", rate_limit.Meter())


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
