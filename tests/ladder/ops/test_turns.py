"""Whose request a web process serves next."""

import pytest

from ladder.ops.turns import REST, STUCK_SECONDS, Caller, Queue, Turn

GREEDY = Caller("school", "replay", "", writes=False)
CLASSMATE = GREEDY._replace(credential="a session")
READER = GREEDY._replace(route="home")
WRITER = GREEDY._replace(route="upload", writes=True)
STRANGER = GREEDY._replace(address="elsewhere")
NOW = 100


def ask(queue, *callers):
    for caller in callers:
        queue.add(Turn(caller, print))


def started(queue, now=NOW):
    return [turn.caller for turn in iter(lambda: queue.start_next(now), None)]


@pytest.fixture
def flooded():
    """The greedy caller has had a second, and wants fourteen more."""
    queue = Queue()
    ask(queue, GREEDY)
    queue.end(queue.start_next(NOW - 1), NOW)
    ask(queue, *[GREEDY] * 14)
    return queue


def test_a_new_flood_gets_two_threads_however_long_it_holds_them():
    queue = Queue()
    ask(queue, *[GREEDY] * 14, READER, STRANGER)
    assert started(queue) == [GREEDY, GREEDY, READER, STRANGER]
    assert started(queue, NOW + 60) == []


def test_heavy_requests_go_one_at_a_time_and_hold_no_light_one_back(flooded):
    assert started(flooded) == [GREEDY]
    ask(flooded, STRANGER)
    assert started(flooded) == [STRANGER]


@pytest.mark.parametrize("polite", [CLASSMATE, READER])
def test_others_at_the_same_address_go_ahead_of_the_flood(flooded, polite):
    ask(flooded, polite)
    assert started(flooded) == [polite]


def test_a_light_request_meets_one_heavy_one_at_most_and_yet_they_go_on(flooded):
    heavy = flooded.start_next(NOW)
    ask(flooded, STRANGER)
    light = flooded.start_next(NOW)
    flooded.end(heavy, NOW + 0.01)
    ask(flooded, STRANGER)
    assert started(flooded, NOW + 0.02) == [STRANGER]
    flooded.end(light, NOW + 0.03)
    assert started(flooded, NOW + 0.03) == [GREEDY]


@pytest.mark.parametrize("others", [[], [STRANGER]])
def test_a_long_request_is_followed_by_a_rest_if_it_was_in_the_way(flooded, others):
    flooded.start_next(NOW)
    ask(flooded, *others)
    started(flooded)
    for turn in [*flooded.running]:
        flooded.end(turn, NOW + 0.5)
    assert started(flooded, NOW + 0.6) == ([] if others else [GREEDY])
    assert (GREEDY in started(flooded, NOW + 0.5 + REST * 0.5)) == bool(others)


def test_nobody_waits_long_for_a_stuck_request(flooded):
    flooded.start_next(NOW)
    ask(flooded, READER)
    assert started(flooded, NOW + STUCK_SECONDS) == [READER]


def test_a_write_that_waits_for_the_database_keeps_no_page_waiting(flooded):
    ask(flooded, WRITER)
    assert started(flooded) == [WRITER, GREEDY]


def test_a_caller_who_has_paused_is_light_again(flooded):
    assert started(flooded, NOW + 5) == [GREEDY, GREEDY]
