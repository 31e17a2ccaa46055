"""The schema is valid, and the API does what it says."""

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from jsonschema import Draft4Validator
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from ladder.tables.models import Visitor
from ladder.tables.services import open_table
from tests.ladder.api.calling import Caller
from tests.ladder.api.world import ROUTES, World
from tests.ladder.tournaments import cups
from tests.support import make

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


def closed(schema):
    """As plain JSON Schema, in which a field that is not described is an error."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    strict = {key: closed(value) for key, value in schema.items()}
    if "properties" in schema:
        strict["additionalProperties"] = False
    return {"anyOf": [strict, {"type": "null"}]} if schema.get("nullable") else strict


@pytest.fixture
def schema(visitor):
    return visitor.read("schema/")


def validate(value, part, schema):
    Draft4Validator(closed(part | {"components": schema["components"]})).validate(value)


def test_the_schema_is_valid_openapi_and_leaves_nothing_to_guesswork(db, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")


def test_each_example_fits_its_schema_and_each_body_has_one(schema):
    components = schema["components"]["schemas"]
    for name, component in components.items():
        if name.endswith("Request") or "example" in component:
            validate(component["example"], component, schema)
        elif name.endswith("Page"):
            assert "example" in components[name.removesuffix("Page")]


def test_real_answers_have_exactly_the_fields_described(schema, owner, mine, rival, work):
    world = World(owner, mine, rival)
    work()
    checked = 0
    for route in reversed(ROUTES):
        method, path = route.split()
        for name in world.ids.keys() - {"game", "key"}:
            path = path.replace(f"{{{name}}}", "{id}")
        answer = world.call(Caller(owner.user), route)
        if answer.get("Content-Type") == "application/json":
            described = schema["paths"][f"/{path}"][method.lower()]["responses"]
            part = described[str(answer.status_code)]["content"]["application/json"]["schema"]
            validate(answer.json(), part, schema)
            checked += 1
    assert checked == len(ROUTES) - len(["revoke", "code", "logs", "docs"])


@pytest.fixture
def application():
    """The WSGI application, which must leave the test's transaction open."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    site = get_wsgi_application()
    yield lambda environ, respond: site({"REMOTE_ADDR": "127.0.0.1"} | environ, respond)
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_schemathesis_finds_no_server_error_and_no_mismatch(application, staff, rival):
    mine = make.version(staff.user)
    real = World(staff, mine, rival).ids
    running, unstarted = cups.started("swiss", [mine, rival]), cups.opened("swiss", [mine, rival])
    real["table"] = open_table(Visitor(staff.user), game="vanguard", opponents=[rival]).pk
    api = schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    headers = {"Authorization": f"Bearer {staff.token}", "Host": "testserver"}
    operations = [each.ok() for each in api.get_all_operations()]
    assert len(operations) > len(ROUTES)
    for operation in operations:
        real["tournament"] = (running if operation.method == "get" else unstarted).pk
        subject = next((name for name in real if operation.path.startswith(f"/{name}")), None)
        ids = {"id": real.get(subject), "entry": unstarted.entries.first().pk}
        with transaction.atomic():
            fuzz(operation, headers | {"Accept-Encoding": "identity"}, ids)
            transaction.set_rollback(True)


def fuzz(operation, headers, real_ids):
    has_input = operation.body or operation.query
    modes = (
        list(schemathesis.GenerationMode) if has_input else [schemathesis.GenerationMode.POSITIVE]
    )

    @given(st.one_of(operation.as_strategy(generation_mode=mode) for mode in modes))
    @settings(
        max_examples=8 if has_input else 2,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    def run(case):
        case.call_and_validate(headers=headers, checks=CHECKS)
        if "id" in (case.path_parameters or {}):  # a random id seldom gets past the 404
            case.path_parameters = {name: real_ids[name] for name in case.path_parameters}
            case.call_and_validate(headers=headers, checks=CHECKS)

    run()
