"""import-linter keeps the apps' imports in order. This does as much for templates and strings."""

import re
import tomllib
from pathlib import Path

from django.apps import apps

from ladder.core.leases import Leased
from ladder.roster.names import KeepsNames

ROOT = Path(__file__).parents[2]
LADDER = ROOT / "ladder"


def heights():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    contracts = project["tool"]["importlinter"]["contracts"]
    [layers] = [each["layers"] for each in contracts if each.get("containers") == ["ladder"]]
    return {app: -n for n, layer in enumerate(layers) for app in re.findall(r"\w+", layer)}


def app_of(file):
    return file.relative_to(LADDER).parts[0]


def sources(*patterns):
    files = (file for pattern in patterns for file in LADDER.glob(f"*/**/{pattern}"))
    return [file for file in files if app_of(file) != "settings" and "migrations" not in file.parts]


def upward(uses):
    height = heights()
    assert uses
    return [
        f"{file.relative_to(ROOT)} uses {name} of {app}"
        for file, name, app in uses
        if app != app_of(file) and height[app] >= height[app_of(file)]
    ]


def test_no_app_uses_the_templates_tags_or_static_files_of_one_above_it():
    height, homes = heights(), {}
    for folder in ("templates", "static", "templatetags"):
        for file in sorted(LADDER.glob(f"*/{folder}/**/*.*"), key=lambda f: height[app_of(f)]):
            name = file.relative_to(LADDER / app_of(file) / folder).as_posix()
            homes.setdefault(name.removesuffix(".py"), app_of(file))
    uses = []
    for file in sources("*.html", "*.py"):
        text = file.read_text()
        names = re.findall(r"""["']([\w/-]+\.\w+)["']""", text)
        names += " ".join(re.findall(r"{% load (.*?) %}", text)).split()
        uses += [(file, name, homes[name]) for name in names if name in homes]
    assert upward(uses) == []


def test_no_query_follows_a_relation_up_into_another_app():
    height, homes = heights(), {}
    for model in (*apps.get_models(), Leased, KeepsNames):
        for field in model._meta.get_fields():
            # A relation's way back belongs to the app that declares the relation.
            home = field.related_model if field.auto_created and field.is_relation else model
            homes.setdefault(field.name, set()).add(home._meta.app_label)
    ours = {name: found for name, found in homes.items() if found <= height.keys()}
    uses = [
        (file, lookup, min(ours[name], key=height.get))
        for file in sources("*.py")
        for lookup in re.findall(r"\b[a-z]\w*__\w+", file.read_text())
        for name in lookup.split("__")
        if name in ours and app_of(file) not in ours[name]
    ]
    assert upward(uses) == []


def test_templates_name_their_routes():
    literal = re.compile(r"""(?:href|action|src|hx-\w+)=["']/""")
    assert [file for file in sources("*.html") if literal.search(file.read_text())] == []
