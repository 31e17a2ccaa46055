"""Reading environment variables, so that a malformed one stops the start with its name."""

import ipaddress
import math
import os
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")

SWITCH = {"1": True, "true": True, "yes": True, "on": True}
SWITCH |= {"0": False, "false": False, "no": False, "off": False}


def text(name: str, default: str = "") -> str:
    """An empty variable counts as unset, since that is what a blank line in an env file gives."""
    return os.environ.get(name, "").strip() or default


def parsed(name: str, default: str, parse: Callable[[str], T], expected: str) -> T:
    try:
        return parse(text(name, default))
    except (KeyError, ValueError):
        # The value stays out of the message: it may hold a password.
        raise ImproperlyConfigured(f"{name} must be {expected}.") from None


def whole(name: str, default: int, *, least: int = 1) -> int:
    def parse(value: str) -> int:
        if not least <= int(value) < 2**31:
            raise ValueError
        return int(value)

    return parsed(name, str(default), parse, f"a whole number, {least} or more")


def seconds(name: str, default: float) -> float:
    def parse(value: str) -> float:
        if not 0 < float(value) < math.inf:
            raise ValueError
        return float(value)

    return parsed(name, str(default), parse, "a number of seconds above 0")


def switch(name: str, *, default: bool = False) -> bool:
    return parsed(name, str(default), lambda value: SWITCH[value.lower()], "yes or no")


def choice(name: str, *choices: str) -> str:
    """The first choice is the default."""
    known = {each: each for each in choices}
    return parsed(name, choices[0], lambda value: known[value.lower()], " or ".join(choices))


def url(name: str, *schemes: str, example: str) -> str:
    def parse(value: str) -> str:
        parts = urlsplit(value)
        if value and (parts.scheme not in schemes or "://" not in value or parts.port == 0):
            raise ValueError
        return value

    return parsed(name, "", parse, f"an address such as {example}")


def is_this_machine(host: str) -> bool:
    """Whether what is sent to that host, or to that socket's path, crosses no network."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() in ("", "localhost") or host.startswith(("/", "@"))
