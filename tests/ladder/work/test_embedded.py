from concurrent.futures import ThreadPoolExecutor

import pytest
from kombu import Connection

from ladder.work import embedded


@pytest.fixture(autouse=True)
def empty_broker(settings, tmp_path):
    settings.BROKER_FILE = tmp_path / "a broker?.sqlite3"
    embedded.prepare()


def send(queue, bodies):
    with Connection(transport=embedded.Transport) as broker:
        for body in bodies:
            broker.Producer().publish(body, routing_key=queue)


def take_all(queue):
    with Connection(transport=embedded.Transport) as broker:
        messages = iter(lambda: broker.default_channel.basic_get(queue, no_ack=True), None)
        return [message.payload for message in messages]


def waiting(queue):
    with Connection(transport=embedded.Transport) as broker:
        return broker.default_channel.queue_declare(queue).message_count


def test_each_queue_keeps_its_own_messages_in_order():
    send("matches", [1, 2])
    send("checks", [3])
    assert (waiting("matches"), waiting("checks")) == (2, 1)
    assert take_all("matches") == [1, 2]
    assert (waiting("matches"), waiting("checks")) == (0, 1)


def test_each_message_reaches_one_of_many_takers():
    send("matches", range(300))
    with ThreadPoolExecutor(4) as takers:
        taken = [body for each in takers.map(take_all, ["matches"] * 4) for body in each]
    assert sorted(taken) == list(range(300))


def test_a_new_start_forgets_old_messages():
    send("matches", [1])
    embedded.prepare()
    assert take_all("matches") == []
