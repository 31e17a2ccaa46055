"""A program written against any release keeps working. Later releases may only add."""

import gzip
import json
import re
from pathlib import Path

import pytest

from tests.releases.interface import interface

PROSE = {"description", "summary", "example", "examples"}
DOCS = Path(__file__).parents[2] / "docs"
RECORDS = sorted(Path(__file__).parent.glob("*/interface.json.gz"))


@pytest.fixture(scope="module", params=RECORDS, ids=lambda path: path.parent.name)
def then(request):
    return json.loads(gzip.decompress(request.param.read_bytes()))


@pytest.fixture(scope="module")
def now(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        return json.loads(json.dumps(interface()))


def breaks(then, now, path=()):
    """The places where the schema `now` no longer says what `then` promised."""
    key = path[-1] if path else None
    is_input = "requestBody" in path or any(str(each).endswith("Request") for each in path)
    if key == "parameters":
        then, now = ({each["name"]: each for each in side} for side in (then, now))
        yield from ((*path, name) for name in now.keys() - then if now[name].get("required"))
    if key == "content" and is_input:  # any other media type is only a second spelling of this
        then = dict(list(then.items())[:1])
    if isinstance(then, dict) and isinstance(now, dict):
        if is_input and isinstance(now.get("required"), list):
            then = {"required": []} | then
        for name, value in then.items():
            if (name in PROSE and key != "properties") or (name == "minLength" and "enum" in now):
                continue
            yield from breaks(value, now[name], (*path, name)) if name in now else [(*path, name)]
    elif key in ("enum", "required") and isinstance(then, list):
        fewer, more = (now, then) if key == "required" and is_input else (then, now)
        yield from ((*path, value) for value in fewer if value not in more)
    elif then != now:
        yield path


def test_the_schema_keeps_every_operation_parameter_and_field(then, now):
    assert list(breaks(then["schema"], now["schema"])) == []


def test_a_lost_field_and_a_new_duty_are_both_breaks():
    then = {"Bot": {"properties": {"id": {}}}, "BotRequest": {"properties": {"name": {}}}}
    now = {"Bot": {"properties": {}}, "BotRequest": then["BotRequest"] | {"required": ["name"]}}
    assert list(breaks(then, now)) == [
        ("Bot", "properties", "id"),
        ("BotRequest", "required", "name"),
    ]


def test_every_command_keeps_its_arguments_and_flags(then, now):
    for name, old in then["commands"].items():
        new, count = now["commands"][name], len(old["arguments"])
        arguments = new["arguments"]
        if arguments and arguments[-1]["values"] == -1:  # the last takes any number
            arguments = arguments + arguments[-1:] * (count - len(arguments))
        for was, argument in zip(old["arguments"], arguments[:count], strict=True):
            assert argument["values"] in (was["values"], -1), name
            assert argument["required"] <= was["required"], name
            assert (argument["default"], argument["variable"]) == (was["default"], was["variable"])
        assert {flag: new["flags"].get(flag) for flag in old["flags"]} == old["flags"], name
        added = [new["flags"][flag] for flag in new["flags"].keys() - old["flags"]]
        assert not any(each["required"] for each in added + new["arguments"][count:]), name


def test_every_flag_is_in_the_manual(now):
    """In its command's section, or else on the page about the commands that run a site."""
    cli, operating = ((DOCS / page).read_text() for page in ("cli.md", "operating.md"))
    for name, command in now["commands"].items():
        text = cli.partition(f"\n## {name}\n")[2].partition("\n## ")[0] or operating
        assert [flag for flag in command["flags"] if not re.search(rf"{flag}\b", text)] == [], name
