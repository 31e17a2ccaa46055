import pytest

from bots.arena import Arena
from tests.bots.sandbox.playing import require


@pytest.fixture(scope="session")
def arena():
    require()
    with Arena() as arena:
        yield arena
