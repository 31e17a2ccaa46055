"""The web server: waitress, on a socket opened first so that a taken port is a plain error.

Waitress reads and writes in one event loop and gives a thread only a whole request, so a slow
client holds no thread. The classes here add what it lacks for a site without a proxy: a limit on
the body for each route, and a fair share of connections and buffers for each address.
"""

import errno
import resource
import signal
import socket
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured, PermissionDenied
from django.core.servers.basehttp import get_internal_wsgi_application
from django.http import HttpRequest, parse_cookie
from django.template import engines
from django.urls import Resolver404, get_resolver, resolve
from django.utils import timezone
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer

from ladder.connected import clock
from ladder.core import arrival
from ladder.core.api.streaming import IN_TURNS
from ladder.core.errors import Refused
from ladder.core.middleware import largest_body
from ladder.ops.turns import Caller, Threads

# For each process.
MOST_CONNECTIONS = 1000
MOST_BUFFERED = 512 * 2**20  # of requests and answers on their way, nearly all in temporary files
SILENCE_SECONDS = 30
MOST_HEADERS = 32 * 2**10
MOST_SKIPPED = 256 * 2**20


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refused(f"Port {port} is taken. Choose another with --port.") from error
        raise Refused(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


def load_site() -> Any:
    """The WSGI application with every view and tag imported, for the processes to share."""
    get_resolver().check()
    engines.all()
    return get_internal_wsgi_application()


def serve(application: Any, listener: socket.socket) -> None:
    """Until SIGTERM."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threading.Thread(target=clock.run, daemon=True).start()
    Server(application, listener).run()


def _answer(application: Any, threads: Threads, environ: dict[str, Any], start: Any) -> Any:
    environ[IN_TURNS] = threads.in_turns
    body = application(environ, start)
    if environ["REQUEST_METHOD"] == "HEAD":  # Django leaves this to the server, and waitress to us
        body.close()
        return []
    return body


def _route(path: str) -> str:
    """The same for /matches/1/ as for /matches/2/."""
    try:
        return resolve(path).route
    except Resolver404:
        return "a file, or nothing"


class Request(HTTPRequestParser):
    """One with too large a body is complete without it, and Django refuses it by its length."""

    # As they really are. The stubs for waitress lack the path, and are wrong about the others.
    command: str  # type: ignore[assignment]
    path: str
    headers: dict[str, str]

    def __init__(self, adj: Adjustments, connection: "Connection") -> None:
        super().__init__(adj)
        self.connection = connection

    def received(self, data: bytes) -> int:
        if skipped := min(len(data), self.connection.unread):
            self.connection.unread -= skipped
            return skipped
        return super().received(data)

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.content_length and self.content_length > largest_body(self.path):
            # A browser reads no answer until it has sent its body, so that is read and dropped.
            will_come = not self.expect_continue and self.content_length <= MOST_SKIPPED
            self.headers["CONNECTION"] = "keep-alive" if will_come else "close"
            self.connection.unread = self.content_length
            self.content_length, self.body_rcv, self.expect_continue = 0, None, False


class Connection(HTTPChannel):
    requests: list[Request]
    unread = 0
    """Bytes of a refused body that are still to come."""

    def parser_class(self, adj: Adjustments) -> Request:  # type: ignore[override]
        return Request(adj, self)

    @property
    def address(self) -> str:
        return str(self.addr[0])

    @property
    def caller(self) -> Caller:
        """Of the request that is next on this connection."""
        request = self.requests[0]
        if request.error:
            return Caller(self.address, "", "", writes=False)
        headers = request.headers
        session = parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME, "")
        return Caller(
            address=_client_address(self.address, headers.get("X_FORWARDED_FOR", "")),
            route=f"{request.command} {_route(request.path)}",
            credential=headers.get("AUTHORIZATION", session),
            writes=request.command not in ("GET", "HEAD"),
        )

    @property
    def buffered(self) -> int:
        return self.total_outbufs_len + (self.request.body_bytes_received if self.request else 0)

    @property
    def waits_for_client(self) -> bool:
        return not self.requests or self.total_outbufs_len > 0


def _client_address(peer: str, forwarded_for: str) -> str:
    """As the site will read it. Where that fails, the site answers with an error."""
    request = HttpRequest()
    request.META = {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": forwarded_for}
    try:
        return str(get_adapter().get_client_ip(request))
    except (ImproperlyConfigured, PermissionDenied):
        return peer


class Server(TcpWSGIServer):
    channel_class = Connection
    active_channels: dict[int, Connection]  # type: ignore[assignment]

    def __init__(self, application: Any, listener: socket.socket) -> None:
        # A connection may have a temporary file in each direction.
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
        self.most_connections = min(MOST_CONNECTIONS, most_files // 4)
        self.threads = Threads()
        options = Adjustments(
            connection_limit=2 * MOST_CONNECTIONS,  # where it would stop accepting; see `_shed`
            asyncore_use_poll=True,
            cleanup_interval=1,
            backlog=2048,
            recv_bytes=2**16,
            max_request_header_size=MOST_HEADERS,
            max_request_body_size=settings.FILE_UPLOAD_MAX_MEMORY_SIZE + 1,
            inbuf_overflow=2**16,
            outbuf_overflow=2**18,
            outbuf_high_watermark=2**24,
            clear_untrusted_proxy_headers=False,  # Django decides which proxies to believe
            log_socket_errors=False,
            ident="",
        )
        kind = (listener.family, listener.type, listener.proto, listener.getsockname())
        super().__init__(
            partial(_answer, application, self.threads),
            _sock=listener,
            dispatcher=self.threads,  # type: ignore[arg-type]
            adj=options,
            sockinfo=kind,
            bind_socket=False,
        )

    def add_task(self, task: Connection) -> None:  # type: ignore[override]
        task.requests[0].headers[arrival.STAMP] = timezone.now().isoformat()
        self.threads.add(task.caller, task.service)

    def handle_accept(self) -> None:
        super().handle_accept()
        if len(self.active_channels) > self.most_connections:
            self._shed(lambda _: 1, self.most_connections)

    def maintenance(self, now: float) -> None:
        """Drop the clients that are silent, whether they should be sending or reading."""
        for each in self._connections():
            if each.waits_for_client and abs(now - each.last_activity) > SILENCE_SECONDS:
                each.handle_close()
        self._shed(lambda each: each.buffered, MOST_BUFFERED)

    def _shed(self, weight: Callable[[Connection], int], most: int) -> None:
        """While there is too much, the address that holds most loses its quietest connection."""
        while sum(map(weight, self._connections())) > most:
            held = defaultdict(list)
            for each in filter(weight, self._connections()):
                held[each.address].append(each)
            greediest = max(held.values(), key=lambda own: sum(map(weight, own)))
            min(greediest, key=lambda c: (not c.waits_for_client, c.last_activity)).handle_close()

    def _connections(self) -> Iterable[Connection]:
        return list(self.active_channels.values())
