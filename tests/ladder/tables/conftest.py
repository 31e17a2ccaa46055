import pytest

from bots.arena import Arena
from ladder.tables import services
from tests.ladder.tables.playing import SEED, running_lane


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(services, "new_seed", lambda: SEED)


@pytest.fixture
def started(monkeypatch):
    """A list with an entry for each bot's process that is started."""
    seats, start = [], Arena.seat
    monkeypatch.setattr(
        Arena, "seat", lambda *given, **named: seats.append(1) or start(*given, **named)
    )
    return seats


@pytest.fixture
def lane(transactional_db):
    with running_lane():
        yield
