"""Every route, for each kind of caller."""

import pytest
from rest_framework.permissions import IsAdminUser

from ladder import urls
from ladder.site.api import GameViewSet
from tests.ladder.api.calling import error
from tests.ladder.api.world import OPEN, ROUTES, World

TESTED_IN_THEIR_APPS = (
    "assignments/",
    "members",
    "tournaments/",
    "tables/",
    "connect",
    "matches/<int:pk>/analysis/",
)


@pytest.fixture
def world(owner, mine, rival):
    return World(owner, mine, rival)


def test_the_table_names_every_route_but_those_tested_in_their_apps():
    patterns = [each for app in urls.api for each in app.url_patterns]
    methods = [
        method
        for each in patterns
        for method in getattr(each.callback, "actions", {}).keys() - {"head"}
        if not str(each.pattern).startswith(TESTED_IN_THEIR_APPS)
    ]
    assert len(methods) == len(ROUTES)


@pytest.mark.parametrize("route", ROUTES)
def test_each_caller_gets_their_due_and_nobody_a_secret(route, world, visitor, other, staff, owner):
    answers = [world.call(caller, route) for caller in (visitor, other, staff, owner)]
    assert tuple(answer.status_code for answer in answers) == ROUTES[route]
    for answer in answers:
        assert world.unplayed_seed.encode() not in answer.content
        assert "private" in answer["Cache-Control"]
        assert answer.status_code < 400 or error(answer)
    leaks = [b"returned None" in answer.content for answer in answers]
    assert leaks == [False, False, False, route.endswith("output/")]


def test_a_private_site_gives_a_visitor_only_a_token(world, visitor, other, settings):
    settings.PRIVATE = True
    assert [route for route in ROUTES if world.call(visitor, route).status_code != 401] == [
        "POST tokens/"
    ]
    assert {world.call(other, route).status_code for route in ROUTES if ROUTES[route] == OPEN} == {
        200
    }


def test_a_wrong_method_is_told_the_right_ones(world, visitor):
    for path in {route.split()[1] for route in ROUTES}:
        right = {route.split()[0] for route in ROUTES if route.split()[1] == path}
        for method in {"GET", "POST", "PUT", "PATCH", "DELETE"} - right:
            answer = visitor.send(method, path.format(**world.ids))
            assert error(answer) == (405, "method_not_allowed", None)
            assert set(answer["Allow"].split(", ")) - {"HEAD"} == right


def test_no_route_takes_an_unknown_parameter(world, owner):
    assert {error(world.call(owner, route, "?gmae=1")) for route in ROUTES} == {
        (400, "invalid", "gmae")
    }


@pytest.mark.parametrize("missing", [0, 2**40, 10**30, "x"])
def test_an_id_that_nothing_has_is_not_found(world, owner, missing):
    answers = [
        world.call(owner, each, **dict.fromkeys(world.ids, missing))
        for each in ROUTES
        if "{" in each
    ]
    assert {error(answer) for answer in answers} == {(404, "not_found", None)}


def test_a_view_is_guarded_by_its_permission_classes(visitor, other, staff, monkeypatch):
    monkeypatch.setattr(GameViewSet, "permission_classes", [IsAdminUser])
    assert error(visitor.get("games/")) == (401, "unauthenticated", None)
    assert error(other.get("games/")) == (403, "forbidden", None)
    assert staff.get("games/").status_code == 200
