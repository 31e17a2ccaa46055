import pytest

from ladder.tables import services
from tests.ladder.tables.playing import SEED, running_lane


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(services, "new_seed", lambda: SEED)


@pytest.fixture
def lane(transactional_db):
    with running_lane():
        yield
