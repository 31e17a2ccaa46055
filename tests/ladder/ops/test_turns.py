"""Whose request a web process serves next."""

import pytest

from ladder.ops.turns import REST, STUCK_SECONDS, Caller, Queue, Turn

GREEDY = Caller("school", "replay", "", writes=False)
CLASSMATE = GREEDY._replace(credential="a session")
READER = GREEDY._replace(route="home")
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
    queue.end(queue.start_next(NOW), 1, NOW)
    ask(queue, *[GREEDY] * 14)
    return queue


def test_a_new_flood_gets_two_threads_and_its_address_three():
    queue = Queue()
    ask(queue, *[GREEDY] * 14, READER, READER, STRANGER)
    assert started(queue) == [GREEDY, GREEDY, READER, STRANGER]


def test_heavy_requests_go_one_at_a_time_and_hold_no_light_one_back(flooded):
    assert started(flooded) == [GREEDY]
    ask(flooded, READER, STRANGER)
    assert started(flooded) == [STRANGER, READER]


def test_a_classmate_on_the_same_route_goes_ahead_of_the_flood(flooded):
    ask(flooded, CLASSMATE)
    assert started(flooded) == [CLASSMATE]


def test_a_light_request_meets_one_heavy_one_at_most_and_yet_they_go_on(flooded):
    heavy = flooded.start_next(NOW)
    ask(flooded, READER)
    light = flooded.start_next(NOW)
    flooded.end(heavy, 0.01, NOW + 0.1)
    ask(flooded, STRANGER)
    assert started(flooded, NOW + 0.2) == [STRANGER]
    flooded.end(light, 0.01, NOW + 0.3)
    assert started(flooded, NOW + 0.3) == [GREEDY]


@pytest.mark.parametrize("others", [[], [READER]])
def test_a_long_request_is_followed_by_a_rest_if_it_was_in_the_way(flooded, others):
    flooded.start_next(NOW)
    ask(flooded, *others)
    started(flooded)
    for turn in [*flooded.running]:
        flooded.end(turn, 0.5, NOW)
    assert started(flooded, NOW + 0.1) == ([] if others else [GREEDY])
    assert started(flooded, NOW + REST * 0.5) == ([GREEDY] if others else [])


def test_a_stuck_request_and_a_long_download_hold_nobody_back(flooded):
    flooded.start_next(NOW).is_streaming = True
    assert started(flooded) == [GREEDY]
    assert started(flooded, NOW + STUCK_SECONDS) == [GREEDY]


def test_a_caller_who_has_paused_is_light_again(flooded):
    assert started(flooded, NOW + 5) == [GREEDY, GREEDY]
