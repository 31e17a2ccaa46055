"""`escalera login`."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from ladder.cli.remote.client import Site
from ladder.cli.remote.credentials import (
    is_on_the_internet,
    is_this_machine,
    save_login,
    site_address,
)
from ladder.cli.terminal import Unusable, say, warn


def login(
    url: Annotated[str, typer.Argument(metavar="URL", help="The address of the site.")],
    username: Annotated[
        str | None, typer.Option(metavar="NAME", help="Your account. Asked for if not given.")
    ] = None,
    unencrypted: Annotated[
        bool, typer.Option("--unencrypted", help="Allow http:// to an address on the internet.")
    ] = False,
) -> None:
    """Get a token from a site and keep it, for `submit`, `challenge` and the like.

    Sign up on the site first. In a pipe, the answers are read from standard input, one a line.
    """
    address = site_address(url)
    if address.startswith("http:") and not is_this_machine(address) and not unencrypted:
        if is_on_the_internet(address):
            raise Unusable(
                f"Your password would cross the internet unencrypted. Use the site's https:// "
                f"address, or add --unencrypted if you trust the whole way to {address}."
            )
        warn(f"{address} is not encrypted: others on the network could read your password.")
    account = {"username": username or _ask("Username"), "password": _ask("Password", hidden=True)}
    with closing(Site(address)) as site:
        token = site.ask("POST", "tokens/", "token", json=account)["token"]
    path = save_login(address, token)
    say(f"Logged in to {address} as {account['username']}. The token is kept in {path}")


def _ask(question: str, *, hidden: bool = False) -> str:
    if sys.stdin.isatty():
        return str(typer.prompt(question, hide_input=hidden))
    if answer := sys.stdin.readline().rstrip("\r\n"):
        return answer
    raise Unusable(f"Standard input ended before the {question.lower()}.")
