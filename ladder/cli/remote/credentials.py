"""Which site the client commands talk to, and the token that belongs to it."""

import json
import os
import socket
import tempfile
from ipaddress import ip_address
from pathlib import Path

import httpx
from platformdirs import user_config_path

from ladder.cli.terminal import Unusable, command_line

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def site_address(text: str) -> str:
    """One spelling for each site, so that a token is filed under it and under no other."""
    text = text.strip()
    try:
        url = httpx.URL(text if "://" in text else f"https://{text}")
        if "://" not in text and url.host in _LOOPBACK:
            url = url.copy_with(scheme="http")
    except (httpx.InvalidURL, ValueError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise Unusable("That is not a site's address. One looks like https://ladder.example.org")
    return f"{url.scheme}://{url.netloc.decode()}"


def is_this_machine(address: str) -> bool:
    return httpx.URL(address).host in _LOOPBACK


def is_on_the_internet(address: str) -> bool:
    """And not on a private network, such as a classroom's."""
    try:
        found = socket.getaddrinfo(httpx.URL(address).host, None)
    except socket.gaierror:
        return True  # a proxy may still find it
    return any(ip_address(socket_address[0]).is_global for *_, socket_address in found)


def current_login() -> tuple[str, str | None]:
    """ESCALERA_URL or else the site of the last login, and ESCALERA_TOKEN or else its token."""
    url, token = (os.environ.get(name, "").strip() for name in ("ESCALERA_URL", "ESCALERA_TOKEN"))
    tokens = {} if url and token else _saved()
    if not url and not tokens:
        raise Unusable("No site is set. Run `escalera login URL`, or set ESCALERA_URL.")
    address = site_address(url or list(tokens)[-1])
    token = token or tokens.get(address, "")
    if not (token.isascii() and token.isprintable()):
        raise Unusable("The token has characters that no token has. Check ESCALERA_TOKEN.")
    return address, token or None


def required_login() -> tuple[str, str]:
    """As `current_login`, for a command that needs an account."""
    address, token = current_login()
    if not token:
        raise Unusable(f"You are not logged in. Run: {command_line('login', address)}")
    return address, token


def save_login(address: str, token: str) -> Path:
    """Keep the token where only this user can read it, and make its site the current one."""
    tokens = {site: saved for site, saved in _saved().items() if site != address}
    path = _path()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent)  # mode 600 from its first moment
    with os.fdopen(handle, "w", encoding="utf-8") as file:
        json.dump(tokens | {address: token}, file, indent=2)
    Path(draft).replace(path)
    return path


def _path() -> Path:
    return user_config_path("escalera") / "tokens.json"


def _saved() -> dict[str, str]:
    try:
        tokens = json.loads(_path().read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        tokens = None
    if not isinstance(tokens, dict) or not all(isinstance(each, str) for each in tokens.values()):
        raise Unusable(f"{_path()} is damaged. Delete it, and log in again.")
    return tokens
