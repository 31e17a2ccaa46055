import pytest
from django.test import Client

from tests.support import make


@pytest.fixture
def teacher(db):
    client = Client()
    client.force_login(make.user("teacher", is_staff=True))
    return client
