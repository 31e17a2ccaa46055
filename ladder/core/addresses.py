"""The address of this site as other people should type it."""

import fcntl
import socket
import struct
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0")
SIOCGIFADDR = 0x8915  # Linux's request for an interface's IPv4 address


def site_address(request: HttpRequest) -> str:
    """Without a slash at its end."""
    if settings.SITE_URL:
        return str(settings.SITE_URL)
    address = request.build_absolute_uri("/").rstrip("/")
    # `escalera up` takes any host name exactly when it listens on the network.
    if is_local(address) and "*" in settings.ALLOWED_HOSTS and (host := _network_address()):
        return f"{request.scheme}://{host}:{urlsplit(address).port or 80}"
    return address


def is_local(address: str) -> bool:
    """Whether the address works only on the computer that runs the site."""
    return urlsplit(address).hostname in THIS_COMPUTER


def _network_address() -> str | None:
    """The address of the interface that the default route uses."""
    try:
        routes = [line.split() for line in Path("/proc/net/route").read_text().splitlines()]
        interface = next(name for name, destination, *_ in routes if destination == "00000000")
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            answer = fcntl.ioctl(probe, SIOCGIFADDR, struct.pack("40s", interface.encode()))
    except (OSError, StopIteration):
        return None
    return socket.inet_ntoa(answer[20:24])
