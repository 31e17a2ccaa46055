"""What programs and bookmarks rely on, apart from stored data: the schema, pages and flags."""

from drf_spectacular.generators import SchemaGenerator
from typer.main import get_command

from ladder.cli import _app

# What the manual promises, on a site that holds the sample. A new page belongs here only if it is
# promised too: a release's record binds every later release.
PROMISED_PAGES = """
    /games/vanguard/ /bots/11/ /users/author/ /matches/1/ /challenges/1/ /tournaments/1/
    /tables/{table}/ /docs/bots/
"""
# The other pages in the record of 1.0, and each address there to which a form is sent.
OTHER_PAGES = """
    / /about/ /favicon.ico /healthz /metrics /upload/ /admin/
    /games/nine-nations/rules/ /games/vanguard/balance/
    /games/vanguard/seasons/ /games/vanguard/seasons/1/
    /bots/11/?v=1 /bots/11/versions/ /bots/11/rivals/ /versions/12/code/
    /matches/ /matches/?bot=11&game=vanguard&kind=ladder&status=any /matches/?version=12&before=3
    /matches/?series=1 /matches/?challenge=1 /matches/?tournament=1 /matches/now/
    /matches/1/replay/ /matches/1/replay/?seat=0
    /challenges/ /challenges/?mine /challenges/new/ /tournaments/ /tournaments/1/series/1/
    /docs/ /docs/api/ /docs/images/replay.png /api/v1/ /api/v1/docs/
    /accounts/ /accounts/login/ /accounts/logout/ /accounts/signup/ /accounts/tokens/
    /accounts/password/change/ /accounts/password/reset/done/ /accounts/delete/
"""
OTHER_ADDRESSES = """
    /bots/11/withdraw/ /versions/12/activate/ /versions/12/publish/ /versions/12/unpublish/
    /challenges/1/cancel/ /tournaments/new/ /tournaments/1/edit/ /tournaments/1/start/
    /tournaments/1/cancel/ /tournaments/1/retry/ /tournaments/1/candidates/
    /tournaments/1/entries/ /tournaments/1/entries/active/ /tournaments/1/entries/1/change/
    /tournaments/1/entries/1/withdraw/ /accounts/join/key/ /accounts/email/
    /accounts/password/reset/ /accounts/password/reset/key/1-key/ /accounts/tokens/revoke/
"""


def interface():
    return {
        "schema": SchemaGenerator().get_schema(public=True),
        "pages": PROMISED_PAGES.split() + OTHER_PAGES.split(),
        "other_addresses": OTHER_ADDRESSES.split(),
        "commands": commands(),
    }


def commands():
    """Each command's arguments in their order, and its flags by each of their spellings."""
    return {
        name: {
            "arguments": [
                _terms(each) for each in command.params if each.param_type_name == "argument"
            ],
            "flags": {
                spelling: _terms(each)
                for each in command.params
                if each.param_type_name == "option"
                for spelling in each.opts
            },
        }
        for name, command in get_command(_app("--help")).commands.items()
    }


def _terms(parameter):
    return {
        "required": parameter.required,
        "values": 0 if getattr(parameter, "is_flag", False) else parameter.nargs,
        "default": None if parameter.default is None else str(parameter.default),
        "variable": parameter.envvar,
    }
